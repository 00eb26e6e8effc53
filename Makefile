# The targets that run Java find a JDK 25, or install one, through scripts/jdk.
WITH_JDK = JAVA_HOME=$$(go run ./scripts/jdk) && export JAVA_HOME &&

.PHONY: dewar demo test bench lint packages clean

dewar:
	go build ./cmd/dewar

demo: dewar
	$(WITH_JDK) scripts/demo

test:
	$(WITH_JDK) go test -timeout 14m ./...

# For example: make bench ARGS='-flags=-Xint -only=javac'
bench: dewar
	$(WITH_JDK) go run ./bench $(ARGS)

lint:
	go vet ./...
	scripts/golangci-lint run

# A tarball and a .deb in build/dist. This needs GoReleaser 2.
packages:
	goreleaser release --snapshot --clean

clean:
	rm -rf dewar build
