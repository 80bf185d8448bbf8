version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, exhaustive, forbidigo, gocritic, lll, misspell, nilerr, nolintlint,
    revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        decisions-take-no-openshift-types:
          files: ['**/internal/rollout/**', '**/internal/health/**', '**/internal/gate/**', '**/internal/bundle/**',
            '!$test']
          deny:
          - pkg: github.com/openshift/
            desc: convert it in internal/platform/openshift
    lll:
      line-length: 120
      tab-width: 4
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
      - {pattern: '^time\.Sleep$', msg: wait on a condition}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
