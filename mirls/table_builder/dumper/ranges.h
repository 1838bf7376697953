// Finds the range of each immediate operand, given a test of whether an instruction is acceptable.
#pragma once

#include "support.h"

#include "llvm/MC/MCInst.h"

#include <numeric>
#include <set>

struct Range {
  int64_t min, max, step;
};

constexpr int WidestField = 36;

// Small numbers, then those around each power of two; the negative ones come last.
inline const std::vector<int64_t> &trialValues() {
  static const std::vector<int64_t> values = [] {
    std::set<int64_t> sizes;
    for (int64_t small = 1; small <= 66; ++small)
      sizes.insert(small);
    for (int bit = 6; bit <= WidestField; ++bit)
      for (int64_t offset : {int64_t(-16), int64_t(-1), int64_t(0), int64_t(1), int64_t(16), int64_t(1) << (bit - 1)})
        sizes.insert((int64_t(1) << bit) + offset);
    std::vector<int64_t> all{0};
    for (int sign : {1, -1})
      for (int64_t size : sizes)
        all.push_back(sign * size);
    return all;
  }();
  return values;
}

// The smallest range that holds every accepted value. Nothing if those are unbounded or too scattered to trust.
inline std::optional<Range> findRange(function_ref<bool(int64_t)> accepts) {
  std::set<int64_t> accepted, refused;
  int64_t step = 0;
  for (int64_t value : trialValues())
    if (accepts(value)) {
      accepted.insert(value);
      step = std::gcd(step, value);
    } else
      refused.insert(value);
  if (accepted.size() < 2 || !isPowerOf2_64(step))
    return std::nullopt;
  int64_t low = *accepted.begin(), high = *accepted.rbegin();
  if (std::max(-low, high) >= int64_t(1) << (WidestField - 1))
    return std::nullopt;
  size_t holes = count_if(refused, [&](int64_t value) { return value > low && value < high && value % step == 0; });
  if (holes > 1 + accepted.size() / 16)
    return std::nullopt;
  auto edge = [&](int64_t value, int sign) {
    for (int64_t stride = step << WidestField / 2; stride >= step; stride /= 2)
      while (std::abs(value) < int64_t(1) << WidestField && stride <= std::abs(value) + step &&
             accepts(value + sign * stride))
        value += sign * stride;
    return value;
  };
  return Range{edge(low, -1), edge(high, 1), step};
}

// By operand position. One operand's range may depend on another's value, so each is widened by
// trying the others at their limits. `testFor` makes the test of one operand in one instruction.
template <typename TestFor> Object findRanges(const MCInst &sample, TestFor testFor) {
  std::map<unsigned, Range> ranges;
  for (unsigned position = 0; position < sample.size(); ++position)
    if (sample.getOperand(position).isImm())
      if (auto range = findRange(testFor(sample, position)))
        ranges[position] = *range;
  // Twice, since widening one operand gives the others new limits to try.
  for (int pass = 0; pass < 2; ++pass)
    for (auto &[position, range] : ranges)
      for (auto [other, limits] : ranges)
        for (int64_t limit : {limits.min, limits.max}) {
          if (!range.step || other == position || limit == sample.getOperand(other).getImm())
            continue;
          MCInst varied = sample;
          varied.getOperand(other).setImm(limit);
          auto accepts = testFor(varied, position);
          // The test of an encoder learns from the values it has seen, so show it those in range first.
          for (int64_t value = 0; value <= std::min<int64_t>(range.max, 32); ++value)
            accepts(value);
          if (!accepts(range.min - range.step) && !accepts(range.max + range.step))
            continue;
          Range wider = findRange(testFor(varied, position)).value_or(Range{0, 0, 0});
          range = {std::min(range.min, wider.min), std::max(range.max, wider.max), std::min(range.step, wider.step)};
        }
  Object found;
  for (auto [position, range] : ranges)
    if (range.step)
      found[std::to_string(position)] = Array{range.min, range.max, range.step};
  return found;
}
