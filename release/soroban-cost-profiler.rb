# frozen_string_literal: true

# The Homebrew formula. The release workflow fills in the words between at signs.
class SorobanCostProfiler < Formula
  desc "Puts the exact cost of a Soroban contract call on lines of Rust"
  homepage "@HOMEPAGE@"
  url "@URL@"
  sha256 "@SHA256@"

  depends_on "pkgconf" => :build
  depends_on "dwarfutils"
  depends_on "gmp"
  depends_on "libsodium"
  depends_on "nettle"
  depends_on "secp256k1"

  uses_from_macos "curl"
  uses_from_macos "zlib"

  def install
    system "./configure", *std_configure_args
    system "make", "install", "bashdir=#{bash_completion}"
    pkgshare.install "fixtures"
  end

  test do
    wasm = pkgshare/"fixtures/wasm/dummy_contract.wasm"
    report = shell_output("#{bin}/soroban-cost-profiler --wasm #{wasm} --fn add -- --a 2 --b 3")
    assert_match "add returned 5", report
    assert_match "src/lib.rs:", report
  end
end
