AM_CPPFLAGS = -D_XOPEN_SOURCE=700 -I$(srcdir)/src $(MPI_CPPFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra

include src/sources.am

bin_PROGRAMS = nqueens-mpi
nqueens_mpi_SOURCES = src/cli/main.c
nqueens_mpi_LDADD = $(noinst_LIBRARIES) $(MPI_LIBS) -lm

noinst_LIBRARIES = libnqueens.a
libnqueens_a_SOURCES = $(engine_sources) $(program_sources)
nodist_libnqueens_a_SOURCES = $(generated_program_sources)
libnqueens_a_LIBADD =

# Each kernel is compiled with its own flags, and joins the library.
EXTRA_LIBRARIES = libavx512bitalg.a libavx512.a libavx2.a
libavx512bitalg_a_SOURCES = $(avx512bitalg_sources)
libavx512bitalg_a_CFLAGS = $(AM_CFLAGS) $(AVX512BITALG_CFLAGS)
libavx512_a_SOURCES = $(avx512_sources)
libavx512_a_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS)
libavx2_a_SOURCES = $(avx2_sources)
libavx2_a_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS)
if WITH_AVX512BITALG
libnqueens_a_LIBADD += $(libavx512bitalg_a_OBJECTS)
endif
if WITH_AVX512
libnqueens_a_LIBADD += $(libavx512_a_OBJECTS)
endif
if WITH_AVX2
libnqueens_a_LIBADD += $(libavx2_a_OBJECTS)
endif
if WITH_NEON
libnqueens_a_SOURCES += $(neon_sources)
endif

dist_man_MANS = docs/nqueens-mpi.1
dist_pkgdata_SCRIPTS = slurm/burn-in.job slurm/nqueens.job slurm/submit-shards

# These keep their places, so that the links between them work.
list_docs = cd $(srcdir) && find ChangeLog README.md docs -type f ! -name '*.[1-9]' ! -name '*.pyc'

# Bash loads a completion by the name of its command.
completiondir = $(datadir)/bash-completion/completions
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)"
	$(INSTALL_DATA) $(srcdir)/completion/nqueens-mpi.bash "$(DESTDIR)$(completiondir)/nqueens-mpi"
	for file in `$(list_docs)`; do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/`dirname $$file`" && \
		$(INSTALL_DATA) $(srcdir)/$$file "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
uninstall-local:
	rm -f "$(DESTDIR)$(completiondir)/nqueens-mpi"
	for file in `$(list_docs)`; do rm -f "$(DESTDIR)$(docdir)/$$file"; done

# The job script and the manual page learn where the other parts are.
install-data-hook:
	$(SED) "s|^\(readonly INSTALLED_PROGRAM=\).*|\1'$(bindir)/nqueens-mpi'|" \
		$(srcdir)/slurm/nqueens.job >"$(DESTDIR)$(pkgdatadir)/nqueens.job"
	$(SED) -e 's|^\.I /usr/local/share/nqueens.*|.I "$(pkgdatadir)"|' \
		-e 's|^\.I /usr/local/share/doc/.*|.I "$(docdir)"|' \
		$(srcdir)/docs/nqueens-mpi.1 >"$(DESTDIR)$(mandir)/man1/nqueens-mpi.1"

EXTRA_DIST = .clang-format .clang-tidy ChangeLog README.md completion docs scripts \
	$(html_templates)

dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

# Built only on demand.
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS) $(EXTRA_LIBRARIES) $(generated_program_sources)

include bench/bench.am
include tests/tests.am
