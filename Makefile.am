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
libnqueens_la_LDFLAGS = -rpath '$(libdir)' -version-info 1:0:1 $(AS_NEEDED)
include_HEADERS = src/library/nqueens.h
dist_man_MANS = docs/nqueens.3

if HIDE_STATIC_SYMBOLS
static_library = hidden/libnqueens.a
noinst_DATA = hidden/libnqueens.a
hidden/libnqueens.a: libnqueens.la
	$(AM_V_GEN)rm -rf hidden && mkdir hidden && \
	$(JOIN_OBJECTS) .libs/libnqueens.a -o hidden/nqueens.o && \
	$(OBJCOPY) --localize-hidden hidden/nqueens.o && $(AR) $(ARFLAGS)s $@ hidden/nqueens.o
else
static_library = .libs/libnqueens.a
endif

# Libtool cannot install into a path with a space, so this copies the program and the libraries.
installed_program = $(DESTDIR)$(bindir)/`echo nqueens-mpi | $(SED) '$(transform)'`
install-exec-local: libnqueens.la $(noinst_DATA) $(noinst_PROGRAMS)
if WITH_MPI
	$(MKDIR_P) "$(DESTDIR)$(bindir)"
	$(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) nqueens-mpi "$(installed_program)"
endif
	$(MKDIR_P) "$(DESTDIR)$(libdir)"
	. ./libnqueens.la && for name in $$library_names $$old_library; do \
		from=.libs/$$name to="$(DESTDIR)$(libdir)/$$name" && rm -f "$$to" && \
		if test -h $$from; then cp -P $$from "$$to"; \
		elif test $$name = "$$old_library"; then $(INSTALL_DATA) $(static_library) "$$to"; \
		else $(INSTALL) $$from "$$to"; fi || exit; \
	done

# Written only now, since `make install` may be given other folders than configure was.
installed_pc = $(DESTDIR)$(libdir)/pkgconfig/nqueens.pc
install-pkg-config:
	$(MKDIR_P) "$(DESTDIR)$(libdir)/pkgconfig"
	printf '%s\n' "prefix=$(prefix)" "libdir=$(libdir)" "includedir=$(includedir)" \
		"version=$(VERSION)" | cat - $(srcdir)/src/library/nqueens.pc.in >"$(installed_pc)"
	chmod 644 "$(installed_pc)"

# The module loads the library through a link, so it needs no search path and never gets another's.
python_files = python/nqueens/__init__.py python/nqueens/py.typed
installed_module = $(DESTDIR)$(pythondir)/nqueens
install-python-module: libnqueens.la
if WITH_PYTHON
	$(MKDIR_P) "$(installed_module)"
	for file in $(python_files); do $(INSTALL_DATA) $(srcdir)/$$file "$(installed_module)" || exit; done
	. ./libnqueens.la && ln -sf "$(libdir)/$$dlname" "$(installed_module)/libnqueens"
endif
.PHONY: install-pkg-config install-python-module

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
list_docs = cd $(srcdir) && find ChangeLog CONTRIBUTING.md README.md docs -type f ! -name '*.[1-9]' ! -name '*.pyc'

# Bash loads a completion by the name of its command.
completiondir = $(datadir)/bash-completion/completions
install-data-local: install-pkg-config install-python-module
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
	rm -f "$(installed_pc)"
if WITH_PYTHON
	cd "$(installed_module)" 2>/dev/null || exit 0; \
	rm -rf __init__.py __pycache__ py.typed libnqueens; rmdir ../nqueens || true
endif
if WITH_MPI
	rm -f "$(installed_program)" "$(DESTDIR)$(completiondir)/nqueens-mpi"
endif
	for file in `$(list_docs)`; do rm -f "$(DESTDIR)$(docdir)/$$file"; done

# The job script and the manual page learn where the other parts are. The site's settings are in a
# file that is never installed, so they outlast an upgrade.
if WITH_MPI
install-data-hook:
	escaped() { printf '%s\n' "$$1" | $(SED) 's/[&|]/\\&/g'; } && \
	$(SED) -e "s|^\(readonly INSTALLED_PROGRAM=\).*|\1'$$(escaped "$(bindir)")/nqueens-mpi'|" \
		-e "s|^\(readonly INSTALLED_SITE=\).*|\1'$$(escaped "$(sysconfdir)")/nqueens-mpi/site.sh'|" \
		$(srcdir)/slurm/nqueens.job >"$(DESTDIR)$(pkgdatadir)/nqueens.job" && \
	$(SED) -e "s|^\.I /usr/local/share/nqueens.*|.I \"$$(escaped "$(pkgdatadir)")\"|" \
		-e "s|^\.I /usr/local/share/doc/.*|.I \"$$(escaped "$(docdir)")\"|" \
		$(srcdir)/docs/nqueens-mpi.1 >"$(DESTDIR)$(mandir)/man1/nqueens-mpi.1"
endif

EXTRA_DIST = .clang-format .clang-tidy ChangeLog CONTRIBUTING.md README.md completion docs scripts \
	src/library/nqueens.pc.in $(python_files) $(html_templates)

dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

# Built only on demand.
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS) $(EXTRA_LIBRARIES) $(EXTRA_LTLIBRARIES) hidden/* \
	$(generated_program_sources)

include bench/bench.am
include tests/tests.am
