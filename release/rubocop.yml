# Where Homebrew's style differs from RuboCop's.
AllCops:
  NewCops: enable
  SuggestExtensions: false
Naming/FileName:
  Enabled: false
Layout/SpaceAroundOperators:
  Enabled: false
Style/StringLiterals:
  EnforcedStyle: double_quotes
