ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_DEFAULT_SOURCE -I$(srcdir)/src -I$(srcdir)/include \
	$(NUMBERS_CFLAGS) $(XXHASH_CFLAGS) $(JANSSON_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread -fvisibility=hidden

include sources.am

# The tools and the tests link this statically, so they are real executables.
noinst_LTLIBRARIES = libscev_core.la
libscev_core_la_SOURCES = $(library_sources)
libscev_core_la_LIBADD = $(NUMBERS_LIBS) -liberty

lib_LTLIBRARIES = libscev.la
libscev_la_SOURCES =
libscev_la_LIBADD = libscev_core.la
libscev_la_LDFLAGS = -version-info 0:0:0 -export-symbols-regex '^scev_'

if HAVE_CRITERION
check_PROGRAMS = unit-tests
unit_tests_SOURCES = $(test_sources)
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CRITERION_CFLAGS) \
	-DSOURCE_DIR='"$(abs_srcdir)"' -DBUILD_DIR='"$(abs_builddir)"'
unit_tests_LDADD = libscev_core.la $(CRITERION_LIBS) $(JANSSON_LIBS) -lm
TESTS = unit-tests
endif

EXTRA_DIST = dev $(data_files)
