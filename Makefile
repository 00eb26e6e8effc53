# The targets that run Java find the JDKs, or install them, through scripts/jdk.
OLDER_RELEASES = 21 17
WITH_JDK = JAVA_HOME=$$(go run ./scripts/jdk) && export JAVA_HOME &&

STRESS_PARTS = stress-soak stress-compilers stress-parsers stress-races stress-kills

.PHONY: dewar demo test test-releases stress $(STRESS_PARTS) bench lint packages clean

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

# The long versions of the random tests. docs/reliability.md has their results.
# The soak and the kills mostly wait, so the parts are best run side by side: `make -j5 -O stress`.
stress: $(STRESS_PARTS)
STRESS = $(WITH_JDK) go test ./test -v -count 1 -timeout 0

stress-soak:
	$(STRESS) -run TestSoak -redeployments 179 -serve 20s

stress-compilers:
	$(STRESS) -run 'TestRandom$$' -seeds 20000
	$(STRESS) -run TestRandomReferences -seeds 5000
	$(STRESS) -run TestEditedLibrary -edit-steps 2000
	$(STRESS) -run TestPlantedFaults -plant '*' -seeds 2000

stress-parsers:
	$(STRESS) -run TestMutants -mutants 50000
	$(STRESS) -run TestTangledSubroutines -mutants 20000
	$(WITH_JDK) scripts/fuzz 60s

stress-races:
	$(STRESS) -run TestLongRaces -race-rounds 100 -hang 20m
	$(STRESS) -run 'TestPrograms/./warm' -warm-runs 50

stress-kills:
	$(STRESS) -run TestKilledServer -kills 200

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
