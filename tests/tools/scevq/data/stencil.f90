module stencil
contains
  subroutine smooth(a, n)
    integer :: n, i
    real :: a(n)
    do i = 2, n - 1
      a(i) = (a(i - 1) + a(i + 1)) / 2
    end do
  end subroutine
end module

subroutine evens(a, n)
  integer :: n, i, j
  real :: a(n, n)
  do i = 1, n, 2
    do j = 1, i
      a(j, i) = 0
    end do
  end do
end subroutine
