; mirls select examples/cellspu/lowering.ll
target triple = "spu"

@total = global i32 0
@table = global [4 x <4 x i32>] zeroinitializer

; A quadword load and a rotate.
define i16 @load_halfword(ptr %p) {
  %v = load i16, ptr %p
  ret i16 %v
}

; Load, shuffle and store.
define void @store_word(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  ret void
}

; It may lie in two quadwords.
define i64 @load_packed(ptr %p) {
  %v = load i64, ptr %p, align 1
  ret i64 %v
}

; A shift and a SHUFB.
define i128 @widen(i64 %v) {
  %wide = sext i64 %v to i128
  ret i128 %wide
}

define i64 @narrow(i128 %v) {
  %low = trunc i128 %v to i64
  ret i64 %low
}

; 511 fits ten signed bits, and 512 does not.
define <4 x i32> @splats(<4 x i32> %v) {
  %near = add <4 x i32> %v, splat (i32 511)
  %far = add <4 x i32> %near, splat (i32 512)
  ret <4 x i32> %far
}

define i32 @ones_in_lane(i32 %lane) {
  %v = load <4 x i32>, ptr getelementptr (<4 x i32>, ptr @table, i32 2)
  %x = extractelement <4 x i32> %v, i32 %lane
  %ones = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %ones
}

define void @count_ones() {
entry:
  br label %loop

loop:
  %lane = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %ones = call i32 @ones_in_lane(i32 %lane)
  %more = add i32 %sum, %ones
  %next = add i32 %lane, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop

exit:
  store i32 %more, ptr @total
  ret void
}

declare i32 @llvm.ctpop.i32(i32)
