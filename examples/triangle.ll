; for (i = 0; i < n; i++)
;   for (j = 0; j < i; j++)
;     visit(i, j);
define void @triangle(i32 %n) {
entry:
  br label %rows

rows:
  %i = phi i32 [ 0, %entry ], [ %i.next, %row.done ]
  %more.rows = icmp slt i32 %i, %n
  br i1 %more.rows, label %columns, label %done

columns:
  %j = phi i32 [ 0, %rows ], [ %j.next, %body ]
  %more.columns = icmp slt i32 %j, %i
  br i1 %more.columns, label %body, label %row.done

body:
  call void @visit(i32 %i, i32 %j)
  %j.next = add nsw i32 %j, 1
  br label %columns

row.done:
  %i.next = add nsw i32 %i, 1
  br label %rows

done:
  ret void
}

declare void @visit(i32, i32)
