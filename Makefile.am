ACLOCAL_AMFLAGS = -I build-aux
AM_CPPFLAGS = -I$(srcdir)/src $(MPI_CPPFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -pthread

include src/sources.am

# The engine is compiled once, position-independent, for both libraries and for the program.
AM_LIBTOOLFLAGS = --tag=disable-static
engine_cflags = $(AM_CFLAGS) -fvisibility=hidden
noinst_LTLIBRARIES = libengine.la
libengine_la_SOURCES = $(engine_sources)
libengine_la_CFLAGS = $(engine_cflags)
libengine_la_LIBADD = -lm

# Each kernel is compiled with its own flags, and joins the engine.
EXTRA_LTLIBRARIES = libavx512bitalg.la libavx512.la libavx2.la
libavx512bitalg_la_SOURCES = $(avx512bitalg_sources)
libavx512bitalg_la_CFLAGS = $(engine_cflags) $(AVX512BITALG_CFLAGS)
libavx512_la_SOURCES = $(avx512_sources)
libavx512_la_CFLAGS = $(engine_cflags) $(AVX512_CFLAGS)
libavx2_la_SOURCES = $(avx2_sources)
libavx2_la_CFLAGS = $(engine_cflags) $(AVX2_CFLAGS)
if WITH_AVX512BITALG
libengine_la_LIBADD += $(libavx512bitalg_la_OBJECTS)
endif
if WITH_AVX512
libengine_la_LIBADD += $(libavx512_la_OBJECTS)
endif
if WITH_AVX2
libengine_la_LIBADD += $(libavx2_la_OBJECTS)
endif
if WITH_NEON
libengine_la_SOURCES += $(neon_sources)
endif

noinst_LTLIBRARIES += libnqueens.la
libnqueens_la_SOURCES =
libnqueens_la_LIBADD = libengine.la
libnqueens_la_LIBTOOLFLAGS =
libnqueens_la_LDFLAGS = -rpath '$(libdir)' -version-info 0:0:0 $(AS_NEEDED)
include_HEADERS = src/library/nqueens.h
pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = nqueens.pc
dist_man_MANS = docs/nqueens.3

# Make fills this in, since the folders may be changed after configure.
nqueens.pc: src/library/nqueens.pc.in Makefile
	$(AM_V_GEN)$(SED) -e 's|%prefix%|$(prefix)|' -e 's|%libdir%|$(libdir)|' \
		-e 's|%includedir%|$(includedir)|' -e 's|%version%|$(VERSION)|' \
		$(srcdir)/src/library/nqueens.pc.in >$@

# Libtool cannot install into a path with a space, so this copies the program and the libraries.
# An archive hides nothing, so its objects become one in which only the API's names are global.
installed_program = $(DESTDIR)$(bindir)/`echo nqueens-mpi | $(SED) '$(transform)'`
install-exec-local: libnqueens.la $(noinst_PROGRAMS)
if WITH_MPI
	$(MKDIR_P) "$(DESTDIR)$(bindir)"
	$(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) nqueens-mpi "$(installed_program)"
endif
	$(MKDIR_P) "$(DESTDIR)$(libdir)"
	. ./libnqueens.la && for name in $$library_names $$old_library; do \
		from=.libs/$$name to="$(DESTDIR)$(libdir)/$$name" && rm -f "$$to" && \
		if test -h $$from; then cp -P $$from "$$to"; \
		elif test $$name = "$$old_library"; then $(INSTALL_DATA) $$from "$$to"; \
		else $(INSTALL) $$from "$$to"; fi || exit; \
	done
if HIDE_STATIC_SYMBOLS
	archive="$(DESTDIR)$(libdir)/libnqueens.a" object="$(DESTDIR)$(libdir)/nqueens.o" && \
	$(LD) -r --whole-archive "$$archive" -o "$$object" && \
	$(OBJCOPY) --localize-hidden "$$object" && rm "$$archive" && \
	$(AR) $(ARFLAGS)s "$$archive" "$$object" && rm "$$object" && chmod 644 "$$archive"
endif

EXTRA_LIBRARIES = libprogram.a
libprogram_a_SOURCES = $(program_sources)
nodist_libprogram_a_SOURCES = $(generated_program_sources)

nqueens_mpi_SOURCES = src/cli/main.c
nqueens_mpi_LDADD = libprogram.a libengine.la $(MPI_LIBS) $(ICONV_LIBS)

if WITH_MPI
noinst_PROGRAMS = nqueens-mpi
dist_man_MANS += docs/nqueens-mpi.1
dist_pkgdata_SCRIPTS = slurm/burn-in.job slurm/nqueens.job slurm/submit-shards
endif

# These keep their places, so that the links between them work.
list_docs = cd $(srcdir) && find ChangeLog README.md docs -type f ! -name '*.[1-9]' ! -name '*.pyc'

# Bash loads a completion by the name of its command.
completiondir = $(datadir)/bash-completion/completions
install-data-local:
if WITH_MPI
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	$(INSTALL_DATA) $(srcdir)/completion/nqueens-mpi.bash "$(DESTDIR)$(completiondir)/nqueens-mpi"
endif
	for file in `$(list_docs)`; do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/`dirname $$file`" && \
		$(INSTALL_DATA) $(srcdir)/$$file "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
uninstall-local: libnqueens.la
	. ./libnqueens.la && for name in $$library_names $$old_library; do \
		rm -f "$(DESTDIR)$(libdir)/$$name"; \
	done
if WITH_MPI
	rm -f "$(installed_program)" "$(DESTDIR)$(completiondir)/nqueens-mpi"
endif
	for file in `$(list_docs)`; do rm -f "$(DESTDIR)$(docdir)/$$file"; done

# The job script and the manual page learn where the other parts are.
if WITH_MPI
install-data-hook:
	$(SED) "s|^\(readonly INSTALLED_PROGRAM=\).*|\1'$(bindir)/nqueens-mpi'|" \
		$(srcdir)/slurm/nqueens.job >"$(DESTDIR)$(pkgdatadir)/nqueens.job"
	$(SED) -e 's|^\.I /usr/local/share/nqueens.*|.I "$(pkgdatadir)"|' \
		-e 's|^\.I /usr/local/share/doc/.*|.I "$(docdir)"|' \
		$(srcdir)/docs/nqueens-mpi.1 >"$(DESTDIR)$(mandir)/man1/nqueens-mpi.1"
endif

EXTRA_DIST = .clang-format .clang-tidy ChangeLog README.md completion docs scripts \
	src/library/nqueens.pc.in $(html_templates)

dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

# Built only on demand.
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS) $(EXTRA_LIBRARIES) $(EXTRA_LTLIBRARIES) nqueens.pc \
	$(generated_program_sources)

include bench/bench.am
include tests/tests.am
