AM_CPPFLAGS = -I$(srcdir)/src -I$(builddir)/src -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE $(DEPS_CFLAGS) $(DWARF_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(BUILD_CFLAGS)
LDADD = libprofiler.a $(DWARF_LIBS) $(DEPS_LIBS)
ARFLAGS = cr

bin_PROGRAMS = soroban-cost-profiler
noinst_LIBRARIES = libprofiler.a
check_PROGRAMS = unit-tests replay
EXTRA_PROGRAMS = spec-runner
EXTRA_DIST = CHANGELOG.md CONTRIBUTING.md README.md action action.yml bootstrap contrib docs fixtures list-sources playground refresh release tests

include $(srcdir)/sources.am
$(srcdir)/sources.am: always
	@$(srcdir)/list-sources
always:

libprofiler_a_SOURCES = $(library_files)
soroban_cost_profiler_SOURCES = src/cli/main.c $(cli_files)

# src/http is a program of its own, which the profiler finds beside itself.
bin_PROGRAMS += soroban-cost-profiler-http
soroban_cost_profiler_http_SOURCES = src/http/main.c src/http/protocol.h
soroban_cost_profiler_http_CPPFLAGS = $(AM_CPPFLAGS) $(CURL_CFLAGS)
soroban_cost_profiler_http_LDADD = libprofiler.a $(CURL_LIBS)

# Mainnet's settings, and the scripts and styles of the pages, are turned into C.
EXTRA_DIST += src/ledger/embed $(mainnet_file) $(web_files)
nodist_libprofiler_a_SOURCES = assets.c mainnet.c
CLEANFILES = assets.c mainnet.c

mainnet.c: $(mainnet_file) src/ledger/embed $(srcdir)/sources.am
	$(AM_V_GEN)$(srcdir)/src/ledger/embed $(srcdir)/$(mainnet_file) >$@.new && mv $@.new $@

assets.c: src/out/web/assets.h $(web_files)
	$(AM_V_GEN)$(srcdir)/src/out/web/embed $(srcdir)/src/out/web >$@.new && mv $@.new $@

# So is the recorder, which `test` compiles into the SDK.
recorder_files = contrib/cargo-test/recorder/hooks.rs contrib/cargo-test/recorder/sdk.sed \
	contrib/cargo-test/recorder/wrapper contrib/cargo-test/src/recorder.rs
EXTRA_DIST += src/cargo/embed
nodist_libprofiler_a_SOURCES += recorder.c
CLEANFILES += recorder.c

recorder.c: $(recorder_files)
	$(AM_V_GEN)(cd $(srcdir) && src/cargo/embed contrib/cargo-test $(recorder_files)) >$@.new && mv $@.new $@

# A static site of sample reports, in the folder `site`.
playground: $(bin_PROGRAMS)
	$(srcdir)/playground/build $(abs_builddir)/soroban-cost-profiler $(abs_builddir)/site

clean-local:
	rm -rf site

.PHONY: playground

# Installing

# The profiler prints these itself, so a build for another machine has none.
if NATIVE
nodist_man_MANS = soroban-cost-profiler.1
bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
fishdir = $(datadir)/fish/vendor_completions.d
bash_DATA = soroban-cost-profiler.bash
zsh_DATA = _soroban-cost-profiler
fish_DATA = soroban-cost-profiler.fish
CLEANFILES += $(nodist_man_MANS) $(bash_DATA) $(zsh_DATA) $(fish_DATA)

GENERATE = $(AM_V_GEN)./soroban-cost-profiler >$@.new --generate
$(nodist_man_MANS): soroban-cost-profiler
	$(GENERATE) man && mv $@.new $@
$(bash_DATA): soroban-cost-profiler
	$(GENERATE) bash && mv $@.new $@
$(zsh_DATA): soroban-cost-profiler
	$(GENERATE) zsh && mv $@.new $@
$(fish_DATA): soroban-cost-profiler
	$(GENERATE) fish && mv $@.new $@
endif

# stellar-cli runs `stellar NAME` as the program stellar-NAME.
install-exec-hook:
	ln -sf soroban-cost-profiler "$(DESTDIR)$(bindir)/stellar-cost-profiler"

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)/docs"
	$(INSTALL_DATA) $(srcdir)/README.md "$(DESTDIR)$(docdir)"
	$(INSTALL_DATA) $(srcdir)/docs/* "$(DESTDIR)$(docdir)/docs"

uninstall-local:
	rm -rf "$(DESTDIR)$(bindir)/stellar-cost-profiler" "$(DESTDIR)$(docdir)/README.md" "$(DESTDIR)$(docdir)/docs"

dist-hook:
	chmod -R u+w $(distdir)
	find $(distdir) -type d \( -name target -o -name __pycache__ -o -name .deps \) -prune -exec rm -rf {} +

# Tests

CASE_SOURCES = tests/replay/audit.c tests/replay/audit.h tests/replay/case.c tests/replay/case.h

unit_tests_SOURCES = $(CASE_SOURCES) $(unit_files)
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)

spec_runner_SOURCES = tests/spec/runner.c
replay_SOURCES = $(CASE_SOURCES) tests/replay/answer.c tests/replay/answer.h tests/replay/replay.c

# Both kinds of test run in the source folder, and name their files from there.
check-local: unit-tests $(bin_PROGRAMS)
	cd $(srcdir) && $(abs_builddir)/unit-tests
	cd $(srcdir) && PROFILER=$(abs_builddir)/soroban-cost-profiler python3 -B -m unittest discover -s tests/cli

# The scripts in tests/lines judge what these print.
check_PROGRAMS += locate costs
locate_SOURCES = tests/lines/locate.c
costs_SOURCES = tests/lines/costs.c

# The targets of docs/fuzzing.md. They need clang and --enable-sanitizers.
EXTRA_PROGRAMS += fuzz
fuzz_SOURCES = $(cli_files) $(fuzz_files)
fuzz_LDFLAGS = -fsanitize=fuzzer

# The benchmark of docs/performance.md. BENCH names the parts to run; by default, all.
EXTRA_PROGRAMS += bench-stretches bench-timer bench-usage
bench_stretches_SOURCES = tests/bench/stretches.c tests/bench/timer.c
bench_timer_SOURCES = tests/bench/timer.c
bench_usage_SOURCES = tests/bench/usage.c
bench_usage_LDADD =
CASES = $(srcdir)/../shared/cases
bench: bench-timer bench-usage $(bin_PROGRAMS)
	python3 -B $(srcdir)/tests/bench/run.py . $(CASES) $(BENCH)

# Prints the flags that clang-tidy needs.
print-cppflags:
	@printf '%s\n' -std=c11 -I$(abs_srcdir)/src -I$(abs_builddir)/src $(DEFS) $(unit_tests_CPPFLAGS)

.PHONY: bench print-cppflags
