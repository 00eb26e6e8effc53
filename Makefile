# The targets that run Java find a JDK 25, or install one, through scripts/jdk.
WITH_JDK = JAVA_HOME=$$(go run ./scripts/jdk) && export JAVA_HOME &&

# They keep their warm cache apart from the user's.
PRIVATE_CACHE = XDG_CACHE_HOME=$(CURDIR)/build/cache && export XDG_CACHE_HOME &&

.PHONY: dewar demo test bench lint clean

dewar:
	go build ./cmd/dewar

# javac, running on dewar, compiles a program, which then runs on dewar too.
demo: dewar
	$(WITH_JDK) $(PRIVATE_CACHE) ./dewar -m jdk.compiler/com.sun.tools.javac.Main -d build/demo bench/java/*.java && \
		./dewar --show-version -cp build/demo Kernel NBody

test:
	$(WITH_JDK) go test -timeout 14m ./...

# For example: make bench ARGS='-flags=-Xint -only=javac'
bench: dewar
	$(WITH_JDK) go run ./bench $(ARGS)

lint:
	go vet ./...
	scripts/golangci-lint run

clean:
	rm -rf dewar build
