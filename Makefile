# The targets that run Java find the JDKs, or install them, through scripts/jdk.
OLDER_RELEASES = 21 17
WITH_JDK = JAVA_HOME=$$(go run ./scripts/jdk) && export JAVA_HOME &&

.PHONY: dewar demo test test-releases stress bench lint packages clean

dewar:
	go build ./cmd/dewar

demo: dewar
	$(WITH_JDK) scripts/demo

test: RELEASE_TESTS = -quick
test: test-releases
	$(WITH_JDK) go test -timeout 14m ./...

# By itself, this runs the programs in every mode on the older releases.
test-releases:
	for release in $(OLDER_RELEASES); do \
		home=$$(go run ./scripts/jdk $$release) && JAVA_HOME=$$home go test ./test -release $$release -run 'TestPrograms|TestLauncher/releases' $(RELEASE_TESTS) || exit 1; \
	done

# The long versions of the random tests, which take about two hours. docs/reliability.md has their results.
STRESS = go test ./test -v -count 1 -timeout 0
stress:
	$(WITH_JDK) $(STRESS) -run 'TestRandom$$' -seeds 20000
	$(WITH_JDK) $(STRESS) -run TestLongRaces -race-rounds 100 -hang 20m
	$(WITH_JDK) $(STRESS) -run TestMutants -mutants 50000
	$(WITH_JDK) scripts/fuzz 60s
	$(WITH_JDK) $(STRESS) -run 'TestSoak|TestKilledServer' -redeployments 179 -serve 20s -kills 200
	$(WITH_JDK) $(STRESS) -run TestPlantedFaults -plant '*' -seeds 2000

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
