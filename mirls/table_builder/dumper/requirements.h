// Finds the features that an opcode needs, given a test of whether it exists with a set of features.
#pragma once

#include "support.h"

#include "llvm/ADT/StringExtras.h"

class FeatureSpace {
public:
  using Test = function_ref<bool(const FeatureBitset &)>;

  // Each of `realSets` is a hexadecimal set of features that some real subtarget has.
  FeatureSpace(const MCSubtargetInfo &subtarget, ArrayRef<std::string> realSets) {
    auto table = subtarget.getAllProcessorFeatures();
    for (const SubtargetFeatureKV &entry : table)
      // AArch64's "all" is an assembler switch that satisfies every requirement.
      if (StringRef(entry.Key) != "all")
        features.push_back({entry.Key, entry.Value, entry.Implies.getAsBitset() | FeatureBitset{entry.Value}, {}});
    for (Feature &via : features)
      for (Feature &feature : features)
        if (feature.implied[via.bit])
          feature.implied |= via.implied;
    for (Feature &feature : features) {
      everything.set(feature.bit);
      for (Feature &other : features)
        if (other.implied[feature.bit])
          feature.dependents.set(other.bit);
    }
    for (const std::string &hex : realSets) {
      APInt places(table.size() + 4, hex, 16);
      FeatureBitset &bits = real.emplace_back();
      for (unsigned place = 0; place < table.size(); ++place)
        if (places[place])
          bits.set(table[place].Value);
    }
  }

  // A set with which the opcode exists, and to which no feature can be added.
  std::optional<FeatureBitset> widest(Test exists) const {
    if (exists(everything))
      return everything;
    std::optional<FeatureBitset> found = any(exists);
    if (found)
      for (const Feature &feature : features)
        if (!(*found)[feature.bit] && exists(*found | feature.implied))
          *found |= feature.implied;
    return found;
  }

  std::optional<FeatureBitset> any(Test exists) const {
    for (const FeatureBitset &bits : real)
      if (exists(bits))
        return bits;
    for (const FeatureBitset &bits : {real.front(), real.back()})
      for (const Feature &feature : features)
        if (exists(bits | feature.implied))
          return bits | feature.implied;
    return std::nullopt;
  }

  // Such as "neon sve|sme": all of the words, and one name of each.
  std::string requirements(Test exists) const {
    std::optional<FeatureBitset> found = exists({}) ? std::nullopt : widest(exists);
    if (!found)
      return "";
    FeatureBitset suspects;
    for (const Feature &feature : features)
      if ((*found)[feature.bit] && !exists(*found & ~feature.dependents))
        suspects.set(feature.bit);
    // A feature can be needed in one mode only, so it must also be missed on every real subtarget.
    auto isNeeded = [&](const FeatureBitset &dependents) {
      return !exists(*found & ~dependents) && none_of(real, [&](const FeatureBitset &bits) {
        return (bits & dependents).none() && (exists(bits) || exists((bits | suspects) & ~dependents));
      });
    };
    FeatureBitset needed;
    for (const Feature &feature : features)
      if (suspects[feature.bit] && isNeeded(feature.dependents))
        needed.set(feature.bit);

    std::vector<std::string> words;
    FeatureBitset unspoken;
    if (!exists(needed)) {
      FeatureBitset sufficient, dependents, impliedByAll = everything;
      for (const Feature &feature : features)
        if (exists(needed | feature.implied))
          sufficient.set(feature.bit);
      std::vector<std::string> alternatives;
      for (const Feature &feature : features)
        if (sufficient[feature.bit] && (sufficient & feature.implied).count() == 1) {
          alternatives.push_back(feature.name);
          dependents |= feature.dependents;
          impliedByAll &= feature.implied;
        }
      if (alternatives.size() >= 2 && alternatives.size() <= 4 && isNeeded(dependents)) {
        words.push_back(join(alternatives, "|"));
        unspoken = impliedByAll;
      }
    }
    // A feature that another needed one implies goes without saying.
    for (const Feature &feature : features)
      if (needed[feature.bit] && !unspoken[feature.bit] && (needed & feature.dependents).count() == 1)
        words.push_back(feature.name);
    return join(words, " ");
  }

private:
  struct Feature {
    const char *name;
    unsigned bit;
    FeatureBitset implied, dependents; // Both include the feature itself.
  };
  std::vector<Feature> features;
  std::vector<FeatureBitset> real;
  FeatureBitset everything;
};
