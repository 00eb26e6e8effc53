module dewar

go 1.26.0

require (
	github.com/VictoriaMetrics/easyproto v1.2.0
	github.com/bytedance/gopkg v0.2.0
	github.com/google/pprof v0.0.0-20261207092506-5fc685c84086
	github.com/klauspost/compress v1.20.5
	github.com/rogpeppe/go-internal v1.16.0
	golang.org/x/arch v0.33.0
	golang.org/x/sys v0.50.0
	golang.org/x/text v0.45.0
)

require golang.org/x/tools v0.53.0 // indirect
