# Fails when mainnet's validators have voted for other prices or limits than the built-in ones.
name: Mainnet's settings

on:
  schedule:
    - cron: "23 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: release/check-mainnet
        env:
          # The default is one of the public servers that Stellar's documentation lists.
          STELLAR_RPC_URL: ${{ secrets.MAINNET_RPC_URL || 'https://mainnet.sorobanrpc.com' }}
