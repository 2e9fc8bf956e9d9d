AM_CPPFLAGS = -I$(srcdir)/src -I$(builddir)/src -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE $(DEPS_CFLAGS) $(DWARF_CFLAGS)
# Without the alignment, the interpreter's dispatch can straddle a cache line and lose a quarter of its speed.
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -falign-loops=32 $(BUILD_CFLAGS)
LDADD = libprofiler.a $(DWARF_LIBS) $(DEPS_LIBS)
ARFLAGS = cr

bin_PROGRAMS = soroban-cost-profiler
noinst_LIBRARIES = libprofiler.a
check_PROGRAMS = unit-tests replay
EXTRA_PROGRAMS = spec-runner
EXTRA_DIST = README.md action action.yml bootstrap contrib docs fixtures release tests

# Each folder may include only those above it.

libprofiler_a_SOURCES = \
	src/base/arena.c \
	src/base/arena.h \
	src/base/buf.c \
	src/base/buf.h \
	src/base/encoding.c \
	src/base/encoding.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file.h \
	src/base/file_read.c \
	src/base/file_use.c \
	src/base/file_write.c \
	src/base/intern.c \
	src/base/intern.h \
	src/base/json.c \
	src/base/json.h \
	src/base/json_read.c \
	src/base/json_write.c \
	src/base/macros.h \
	src/base/pages.c \
	src/base/pages.h \
	src/base/span.h \
	src/base/suggest.c \
	src/base/suggest.h \
	src/base/text.c \
	src/base/text.h \
	src/base/toml.c \
	src/base/toml.h \
	$(END)

# src/xdr
libprofiler_a_SOURCES += \
	src/xdr/compare.c \
	src/xdr/config.c \
	src/xdr/config.h \
	src/xdr/copy.c \
	src/xdr/cost_types.def \
	src/xdr/define.h \
	src/xdr/entries.c \
	src/xdr/entries.h \
	src/xdr/forms.c \
	src/xdr/from_json.c \
	src/xdr/history.c \
	src/xdr/history.h \
	src/xdr/interface.c \
	src/xdr/interface.h \
	src/xdr/keys.c \
	src/xdr/number.c \
	src/xdr/number.h \
	src/xdr/read.c \
	src/xdr/schema.h \
	src/xdr/settings.c \
	src/xdr/settings.h \
	src/xdr/strkey.c \
	src/xdr/strkey.h \
	src/xdr/to_json.c \
	src/xdr/transactions.c \
	src/xdr/transactions.h \
	src/xdr/values.c \
	src/xdr/values.h \
	src/xdr/write.c \
	src/xdr/xdr.h \
	$(END)

# src/crypto
libprofiler_a_SOURCES += \
	src/crypto/chacha.c \
	src/crypto/chacha.h \
	src/crypto/curve.c \
	src/crypto/curve.h \
	src/crypto/ecdsa.c \
	src/crypto/ecdsa.h \
	src/crypto/ed25519.c \
	src/crypto/ed25519.h \
	src/crypto/edwards.c \
	src/crypto/edwards.h \
	src/crypto/field.c \
	src/crypto/field.h \
	src/crypto/field25519.h \
	src/crypto/hash.c \
	src/crypto/hash.h \
	src/crypto/hash_to_curve.c \
	src/crypto/hash_to_curve.h \
	src/crypto/ml_dsa.c \
	src/crypto/ml_dsa.h \
	src/crypto/pairing.c \
	src/crypto/pairing.h \
	$(END)

# src/trace
libprofiler_a_SOURCES += \
	src/trace/code.c \
	src/trace/code.h \
	src/trace/timeline.c \
	src/trace/trace.c \
	src/trace/trace.h \
	$(END)

# src/vm
libprofiler_a_SOURCES += \
	src/vm/chain.c \
	src/vm/decode.c \
	src/vm/fuse.c \
	src/vm/instance.c \
	src/vm/instruction.c \
	src/vm/instruction.h \
	src/vm/ir.def \
	src/vm/ir.h \
	src/vm/module.c \
	src/vm/module.h \
	src/vm/opcodes.def \
	src/vm/operations.def \
	src/vm/reader.c \
	src/vm/reader.h \
	src/vm/run.c \
	src/vm/sequences.def \
	src/vm/translate.c \
	src/vm/validate.c \
	src/vm/vm.h \
	$(END)

# src/host
libprofiler_a_SOURCES += \
	src/host/account.c \
	src/host/account.h \
	src/host/asset/allowance.c \
	src/host/asset/asset.c \
	src/host/asset/asset.h \
	src/host/asset/balance.c \
	src/host/asset/classic.c \
	src/host/asset/instance.c \
	src/host/asset/token.h \
	src/host/auth/auth.h \
	src/host/auth/contexts.c \
	src/host/auth/delegates.c \
	src/host/auth/entries.c \
	src/host/auth/grants.h \
	src/host/auth/invoker.c \
	src/host/auth/multisig.c \
	src/host/auth/record.c \
	src/host/auth/require.c \
	src/host/auth/signature.c \
	src/host/auth/stack.c \
	src/host/auth/tree.c \
	src/host/budget.c \
	src/host/budget.h \
	src/host/call.c \
	src/host/call.h \
	src/host/clone.c \
	src/host/clone.h \
	src/host/compare.c \
	src/host/compare.h \
	src/host/contract.c \
	src/host/contract.h \
	src/host/convert.c \
	src/host/convert.h \
	src/host/events.c \
	src/host/events.h \
	src/host/failure.c \
	src/host/fn/address.c \
	src/host/fn/auth.c \
	src/host/fn/buf.c \
	src/host/fn/context.c \
	src/host/fn/contracts.c \
	src/host/fn/crypto.c \
	src/host/fn/crypto.h \
	src/host/fn/curves.c \
	src/host/fn/fr.c \
	src/host/fn/fr.h \
	src/host/fn/functions.c \
	src/host/fn/functions.def \
	src/host/fn/functions.h \
	src/host/fn/group.c \
	src/host/fn/group.h \
	src/host/fn/int.c \
	src/host/fn/int256.c \
	src/host/fn/map.c \
	src/host/fn/memory.c \
	src/host/fn/memory.h \
	src/host/fn/poseidon.c \
	src/host/fn/prng.c \
	src/host/fn/storage.c \
	src/host/fn/vec.c \
	src/host/footprint.c \
	src/host/footprint.h \
	src/host/frame.c \
	src/host/frame.h \
	src/host/host.c \
	src/host/host.h \
	src/host/lifecycle.c \
	src/host/lifecycle.h \
	src/host/map.c \
	src/host/map.h \
	src/host/meter.c \
	src/host/meter.h \
	src/host/number.c \
	src/host/number.h \
	src/host/object.c \
	src/host/object.h \
	src/host/prng.c \
	src/host/prng.h \
	src/host/serialize.c \
	src/host/serialize.h \
	src/host/sizes.h \
	src/host/sorted.h \
	src/host/state.h \
	src/host/storage.c \
	src/host/storage.h \
	src/host/symbol.c \
	src/host/symbol.h \
	src/host/typed.c \
	src/host/typed.h \
	src/host/val.c \
	src/host/val.h \
	src/host/wasm/contract_module.h \
	src/host/wasm/instance.h \
	src/host/wasm/instantiate.c \
	src/host/wasm/invoke.c \
	src/host/wasm/modules.c \
	src/host/wasm/modules.h \
	src/host/wasm/policy.c \
	src/host/wasm/policy.h \
	src/host/wasm/wasm.h \
	$(END)

# src/spec
libprofiler_a_SOURCES += \
	src/spec/arguments.c \
	src/spec/arguments.h \
	src/spec/asset.c \
	src/spec/describe.c \
	src/spec/describe.h \
	src/spec/help.c \
	src/spec/help.h \
	src/spec/results.c \
	src/spec/results.h \
	src/spec/spec.c \
	src/spec/spec.h \
	src/spec/value.c \
	$(END)

# src/prepare
libprofiler_a_SOURCES += \
	src/prepare/aliases.c \
	src/prepare/aliases.h \
	src/prepare/amend.c \
	src/prepare/amend.h \
	src/prepare/arithmetic.c \
	src/prepare/arithmetic.h \
	src/prepare/authorise.c \
	src/prepare/authorise.h \
	src/prepare/deploy.c \
	src/prepare/deploy.h \
	src/prepare/diagnose.c \
	src/prepare/diagnose.h \
	src/prepare/discover.c \
	src/prepare/discover.h \
	src/prepare/envelope.c \
	src/prepare/envelope.h \
	src/prepare/interface.c \
	src/prepare/interface.h \
	src/prepare/ledger.c \
	src/prepare/ledger.h \
	src/prepare/names.c \
	src/prepare/names.h \
	src/prepare/play.c \
	src/prepare/play.h \
	src/prepare/player.h \
	src/prepare/program.c \
	src/prepare/program.h \
	src/prepare/run.c \
	src/prepare/run.h \
	src/prepare/scenario.c \
	src/prepare/scenario.h \
	src/prepare/settings.c \
	src/prepare/settings.h \
	src/prepare/signer.c \
	src/prepare/signer.h \
	src/prepare/snapshot.h \
	src/prepare/snapshot_read.c \
	src/prepare/snapshot_write.c \
	src/prepare/steps.c \
	src/prepare/steps.def \
	src/prepare/target.c \
	src/prepare/target.h \
	src/prepare/variables.c \
	src/prepare/variables.h \
	src/prepare/words.c \
	src/prepare/words.h \
	src/prepare/world.c \
	src/prepare/world.h \
	$(END)

# src/prepare: the network
libprofiler_a_SOURCES += \
	src/prepare/network/endpoint.c \
	src/prepare/network/endpoint.h \
	src/prepare/network/http.c \
	src/prepare/network/http.h \
	src/prepare/network/past.c \
	src/prepare/network/past.h \
	src/prepare/network/remote.c \
	src/prepare/network/remote.h \
	src/prepare/network/rewind.c \
	src/prepare/network/rpc.c \
	src/prepare/network/rpc.h \
	src/prepare/network/verdict.c \
	$(END)

# src/http is a program of its own, which the profiler finds beside itself.
bin_PROGRAMS += soroban-cost-profiler-http
soroban_cost_profiler_http_SOURCES = src/http/main.c src/http/protocol.h
soroban_cost_profiler_http_CPPFLAGS = $(AM_CPPFLAGS) $(CURL_CFLAGS)
soroban_cost_profiler_http_LDADD = libprofiler.a $(CURL_LIBS)

# src/dwarf
libprofiler_a_SOURCES += \
	src/dwarf/align.c \
	src/dwarf/align.h \
	src/dwarf/demangle.c \
	src/dwarf/demangle.h \
	src/dwarf/demangle_v0.c \
	src/dwarf/describe.c \
	src/dwarf/describe.h \
	src/dwarf/doubt.c \
	src/dwarf/doubt.h \
	src/dwarf/flow.c \
	src/dwarf/flow.h \
	src/dwarf/inlining.c \
	src/dwarf/inlining.h \
	src/dwarf/match.c \
	src/dwarf/match.h \
	src/dwarf/object.c \
	src/dwarf/object.h \
	src/dwarf/offers.c \
	src/dwarf/offers.h \
	src/dwarf/program.c \
	src/dwarf/program.h \
	src/dwarf/reader.c \
	src/dwarf/reader.h \
	src/dwarf/sequence.c \
	src/dwarf/sequence.h \
	src/dwarf/sources.c \
	src/dwarf/sources.h \
	src/dwarf/symbols.c \
	src/dwarf/symbols.h \
	src/dwarf/twin.c \
	src/dwarf/twin.h \
	$(END)

# src/profile
libprofiler_a_SOURCES += \
	src/profile/answer.c \
	src/profile/attribute.c \
	src/profile/builder.h \
	src/profile/counts.c \
	src/profile/fee.c \
	src/profile/fee.h \
	src/profile/figures.c \
	src/profile/figures.h \
	src/profile/findings.c \
	src/profile/metric.c \
	src/profile/metric.h \
	src/profile/metrics.def \
	src/profile/profile.c \
	src/profile/profile.h \
	src/profile/ranking.c \
	src/profile/ranking.h \
	src/profile/resources.c \
	src/profile/resources.def \
	src/profile/routine.c \
	src/profile/routine.h \
	src/profile/share.c \
	src/profile/share.h \
	src/profile/summary.c \
	src/profile/tables.c \
	src/profile/tables.h \
	src/profile/timeline.c \
	$(END)

# src/out
libprofiler_a_SOURCES += \
	src/out/document.c \
	src/out/document.h \
	src/out/folded.c \
	src/out/format.c \
	src/out/format.h \
	src/out/graph.c \
	src/out/graph.h \
	src/out/html.c \
	src/out/json_profile.c \
	src/out/markup.c \
	src/out/markup.h \
	src/out/pages.h \
	src/out/pprof.c \
	src/out/source.c \
	src/out/speedscope.c \
	src/out/svg.c \
	src/out/terminal.c \
	src/out/terminal.h \
	src/out/text.c \
	src/out/walk.c \
	src/out/walk.h \
	src/out/web/assets.h \
	$(END)

# The scripts and styles of the pages, and the two shell scripts that turn them into C.
web_files = \
	src/out/web/base.css \
	src/out/web/bundle \
	src/out/web/chart.js \
	src/out/web/comparison.js \
	src/out/web/data.js \
	src/out/web/dom.js \
	src/out/web/embed \
	src/out/web/figures.js \
	src/out/web/flame.css \
	src/out/web/flame.js \
	src/out/web/layout.js \
	src/out/web/page.css \
	src/out/web/picture.css \
	src/out/web/picture.js \
	src/out/web/plot.css \
	src/out/web/plot.js \
	src/out/web/rankings.js \
	src/out/web/report.js \
	src/out/web/source.css \
	src/out/web/source.js \
	src/out/web/summary.css \
	src/out/web/summary.js \
	src/out/web/sweep.js \
	src/out/web/table.css \
	src/out/web/table.js \
	src/out/web/tooltip.js \
	src/out/web/tree.js \
	$(END)
EXTRA_DIST += $(web_files) playground/build playground/header.html playground/playground.css \
	playground/playground.js playground/read.js
nodist_libprofiler_a_SOURCES = assets.c
CLEANFILES = assets.c

assets.c: src/out/web/assets.h $(web_files)
	$(AM_V_GEN)$(srcdir)/src/out/web/embed $(srcdir)/src/out/web >$@.new && mv $@.new $@

# A static site of sample reports, in the folder `site`.
playground: $(bin_PROGRAMS)
	$(srcdir)/playground/build $(abs_builddir)/soroban-cost-profiler $(abs_builddir)/site

clean-local:
	rm -rf site

.PHONY: playground

# src/regress
libprofiler_a_SOURCES += \
	src/regress/baseline.c \
	src/regress/baseline.h \
	src/regress/breakdown.c \
	src/regress/breakdown.h \
	src/regress/budget_report.c \
	src/regress/budget_report.h \
	src/regress/changes.c \
	src/regress/changes.h \
	src/regress/difference.c \
	src/regress/difference.h \
	src/regress/explanation.c \
	src/regress/explanation.h \
	src/regress/saved.c \
	src/regress/saved.h \
	src/regress/sweep.c \
	src/regress/sweep.h \
	src/regress/sweep_write.c \
	src/regress/verdict.c \
	src/regress/verdict.h \
	src/regress/verdict_write.c \
	$(END)

# src/cli
soroban_cost_profiler_SOURCES = src/cli/main.c $(cli_files)
cli_files = \
	src/cli/build.c \
	src/cli/check.c \
	src/cli/commands.def \
	src/cli/compare.c \
	src/cli/completion.c \
	src/cli/console.c \
	src/cli/console.h \
	src/cli/describe.c \
	src/cli/explain.c \
	src/cli/generate.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/job.c \
	src/cli/job.h \
	src/cli/man.c \
	src/cli/network.c \
	src/cli/network.h \
	src/cli/options.c \
	src/cli/options.def \
	src/cli/options.h \
	src/cli/outputs.c \
	src/cli/outputs.h \
	src/cli/profile.c \
	src/cli/run.c \
	src/cli/sweep.c \
	src/cli/sweep.h \
	src/cli/workbench.c \
	src/cli/workbench.h \
	$(END)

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

unit_tests_SOURCES = \
	$(CASE_SOURCES) \
	tests/unit/base_test.c \
	tests/unit/exhaustion_test.c \
	tests/unit/main.c \
	tests/unit/profile_test.c \
	tests/unit/spec_test.c \
	tests/unit/suite.h \
	tests/unit/toml_test.c \
	tests/unit/xdr_test.c \
	$(END)
unit_tests_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)

spec_runner_SOURCES = tests/spec/runner.c
replay_SOURCES = \
	$(CASE_SOURCES) \
	tests/replay/answer.c \
	tests/replay/answer.h \
	tests/replay/replay.c \
	$(END)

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
fuzz_SOURCES = $(cli_files) tests/fuzz/code.c tests/fuzz/fuzz.c tests/fuzz/fuzz.h tests/fuzz/parsers.c tests/fuzz/runs.c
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
