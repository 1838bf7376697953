; The editors' tests have llc write a pass log of this.
target triple = "s390x-linux-gnu"

declare i64 @weigh(i64)

define i64 @sum(ptr %p, i64 %n) #0 {
entry:
  %is.empty = icmp eq i64 %n, 0
  br i1 %is.empty, label %exit, label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %more, %loop ]
  %place = getelementptr i64, ptr %p, i64 %i
  %value = load i64, ptr %place, !tbaa !0
  %more = add i64 %total, %value
  %next = add i64 %i, 1
  %is.done = icmp eq i64 %next, %n
  br i1 %is.done, label %exit, label %loop

exit:
  %result = phi i64 [ 0, %entry ], [ %more, %loop ]
  ret i64 %result
}

define i64 @twice(i64 %x) #0 {
  %weight = call i64 @weigh(i64 %x)
  %both = add i64 %weight, %x
  ret i64 %both
}

attributes #0 = { nounwind "target-cpu"="z15" }

!0 = !{!1, !1, i64 0}
!1 = !{!"long", !2, i64 0}
!2 = !{!"root"}
