subroutine shapes(a)
  real :: a(:,:)
  do j = 1, size(a, 2)
    do i = 1, size(a, 1)
      a(i, j) = 0
    end do
  end do
end

subroutine parts(c, p, q, x, s, n)
  type cell
    integer :: n
    real, allocatable :: v(:)
  end type
  type(cell) :: c
  integer :: p(*), q(4, 5), x(0:)
  character(*) :: s
  do i = 1, c%n
  end do
  do i = 1, size(c%v)
  end do
  do i = 1, n
    do j = p(i), p(i + 1) - 1
    end do
  end do
  do i = 1, q(2, n) + x(3)
  end do
  do i = 1, len(s)
  end do
  k = p(n)
  p(n) = 0
  do i = 1, k
  end do
end

subroutine strided(n, incx)
  if (n <= 0 .or. incx <= 0) return
  do i = 1, n*incx, incx
  end do
end
