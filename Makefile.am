ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_DEFAULT_SOURCE -I$(srcdir)/src -I$(srcdir)/include \
	$(NUMBERS_CFLAGS) $(XXHASH_CFLAGS) $(JANSSON_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread -fvisibility=hidden

include sources.am

# The tools and the tests link this statically, so they are real executables.
noinst_LTLIBRARIES = libscev_core.la
libscev_core_la_SOURCES = $(library_sources)
libscev_core_la_LIBADD = $(NUMBERS_LIBS) $(JANSSON_LIBS) -liberty -lm

lib_LTLIBRARIES = libscev.la
libscev_la_SOURCES =
libscev_la_LIBADD = libscev_core.la
libscev_la_LDFLAGS = -version-info 1:0:1 -export-symbols-regex '^scev_'

scevincludedir = $(includedir)/scev
scevinclude_HEADERS = include/scev/scev.h include/scev/build.h include/scev/context.h \
	include/scev/cost.h include/scev/expand.h include/scev/expr.h include/scev/function.h include/scev/module.h \
	include/scev/query.h include/scev/report.h include/scev/rewrite.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = scev.pc

# `make install prefix=...` may name another place than configure did.
install-data-hook:
	sed 's|^prefix=.*|prefix=$(prefix)|' scev.pc >'$(DESTDIR)$(pkgconfigdir)/scev.pc'

bin_PROGRAMS = scevq scev-opt
scevq_SOURCES = $(scevq_sources) $(tool_sources)
scevq_LDFLAGS = $(TOOL_LDFLAGS)
scevq_LDADD = libscev_core.la $(JANSSON_LIBS)
scev_opt_SOURCES = $(scev_opt_sources) $(tool_sources)
scev_opt_LDFLAGS = $(TOOL_LDFLAGS)
scev_opt_LDADD = libscev_core.la
man_MANS = docs/scevq.1 docs/scev-opt.1

# The examples link the shared library, as a user's program does.
check_PROGRAMS = examples/count_file examples/count_loop examples/simplify examples/toy
examples_count_file_LDADD = libscev.la
examples_count_file_LDFLAGS = -no-install
examples_count_loop_LDADD = libscev.la
examples_count_loop_LDFLAGS = -no-install
examples_simplify_LDADD = libscev.la
examples_simplify_LDFLAGS = -no-install
examples_toy_SOURCES = examples/toy.c examples/toy_ir.c examples/toy_passes.c
examples_toy_LDADD = libscev.la
examples_toy_LDFLAGS = -no-install

script_tests = tests/project/examples.sh tests/project/exports.sh tests/project/layers.sh
TESTS = $(script_tests)

if HAVE_CRITERION
check_PROGRAMS += unit-tests
unit_tests_SOURCES = $(test_sources)
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CRITERION_CFLAGS) \
	-DSOURCE_DIR='"$(abs_srcdir)"' -DBUILD_DIR='"$(abs_builddir)"'
unit_tests_LDADD = libscev_core.la $(CRITERION_LIBS) $(JANSSON_LIBS)
TESTS += unit-tests
endif

installcheck-local:
	CC='$(CC)' PKG_CONFIG_PATH='$(pkgconfigdir)' $(srcdir)/tests/project/installed.sh '$(bindir)'

EXTRA_PROGRAMS = bench/rates
bench_rates_LDADD = libscev_core.la
CLEANFILES = $(EXTRA_PROGRAMS)

.PHONY: bench
bench: all bench/rates
	python3 -B $(srcdir)/bench/run.py --bin $(builddir) $(BENCHFLAGS)

EXTRA_DIST = CHANGELOG.md CONTRIBUTING.md dev $(data_files) $(script_tests) \
	tests/project/installed.sh tests/project/threads.sh
