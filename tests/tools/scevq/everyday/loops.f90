! The last loop of each procedure calls `tick` once in each trip.
module loops
  implicit none
  integer :: ticks = 0
  integer, parameter :: width = 6
  type grid
    integer :: rows
    real, allocatable :: cells(:)
  end type
contains
  subroutine tick
    !$omp atomic
    ticks = ticks + 1
  end
  subroutine up(n)
    integer n, i
    do i = 1, n; call tick; end do
  end
  subroutine from_zero(n)
    integer n, i
    do i = 0, n - 1; call tick; end do
  end
  subroutine down(n)
    integer n, i
    do i = n, 1, -1; call tick; end do
  end
  subroutine by_threes(n)
    integer n, i
    do i = 2, n, 3; call tick; end do
  end
  subroutine down_by_twos(n)
    integer n, i
    do i = n, -n, -2; call tick; end do
  end
  subroutine given_step(n)
    integer n, i
    do i = 1, 100, n + 1; call tick; end do
  end
  subroutine constant(n)
    integer n, i
    do i = 1, width; call tick; end do
  end
  subroutine least(n)
    integer n, i
    do i = max(1, n - 3), min(n, 8); call tick; end do
  end
  subroutine cleanup(n)
    integer n, i
    do i = mod(n, 4) + 1, n, 4; call tick; end do
  end
  subroutine while_less(n)
    integer n, i, m
    i = 0; m = n
    do while (i < m); call tick; i = i + 2; end do
  end
  subroutine halving(n)
    integer n, m
    m = n
    do while (m > 0); call tick; m = m / 2; end do
  end
  subroutine exits(n)
    integer n, i, m
    i = 0; m = n
    do; call tick; i = i + 1; if (i > m) exit; end do
  end
  subroutine cycles(n)
    integer n, i
    do i = 1, n; call tick; if (mod(i, 2) == 0) cycle; ticks = ticks + 0; end do
  end
  subroutine labelled(n)
    integer n, i
    do 10 i = 1, n
      call tick
10  continue
  end
  subroutine sized(x)
    real x(:)
    integer i
    do i = 1, size(x); call tick; end do
  end
  subroutine bounds(x)
    real x(0:)
    integer i
    do i = lbound(x, 1), ubound(x, 1); call tick; end do
  end
  subroutine inner(x)
    real x(:)
    integer i
    do i = 2, size(x) - 1; call tick; end do
  end
  subroutine explicit(n)
    integer n, i
    real y(n, 2)
    do i = 1, size(y); call tick; end do
  end
  subroutine allocated_here(n)
    integer n, i
    real, allocatable :: y(:)
    allocate(y(n))
    do i = 1, size(y); call tick; end do
  end
  subroutine component(g)
    type(grid) g
    integer i
    do i = 1, g%rows; call tick; end do
  end
  subroutine letters(s)
    character(*) s
    integer i
    do i = 1, len(s); call tick; end do
  end
  subroutine concurrent(n)
    integer n, i, y(64)
    y = 0
    do concurrent (i = 1:n:2); y(i) = 1; end do
    call add_up(y)
  end
  subroutine add_up(y)
    integer y(64)
    ticks = sum(y)
  end
  subroutine whole_array(x)
    real x(:)
    ticks = size(x)
    x = x + 1
  end
  subroutine shared(n)
    integer n, i
    !$omp parallel do
    do i = 1, n; call tick; end do
  end
  subroutine dynamic(n)
    integer n, i
    !$omp parallel do schedule(dynamic, 2)
    do i = n, 1, -3; call tick; end do
  end
end

program main
  use loops
  character(8) argument
  integer n
  real, allocatable :: x(:)
  call get_command_argument(1, argument)
  read (argument, *) n
  allocate(x(n))
  call up(n); call show('up')
  call from_zero(n); call show('from_zero')
  call down(n); call show('down')
  call by_threes(n); call show('by_threes')
  call down_by_twos(n); call show('down_by_twos')
  call given_step(n); call show('given_step')
  call constant(n); call show('constant')
  call least(n); call show('least')
  call cleanup(n); call show('cleanup')
  call while_less(n); call show('while_less')
  call halving(n); call show('halving')
  call exits(n); call show('exits')
  call cycles(n); call show('cycles')
  call labelled(n); call show('labelled')
  call explicit(n); call show('explicit')
  call allocated_here(n); call show('allocated_here')
  call concurrent(n); call show('concurrent')
  call shared(n); call show('shared')
  call dynamic(n); call show('dynamic')
  call sized(x); call show('sized')
  call bounds(x); call show('bounds')
  call inner(x); call show('inner')
  call whole_array(x); call show('whole_array')
  call component(grid(n)); call show('component')
  call letters(repeat('x', n)); call show('letters')
contains
  subroutine show(name)
    character(*) name
    print '(a, 1x, i0)', name, ticks
    ticks = 0
  end
end
