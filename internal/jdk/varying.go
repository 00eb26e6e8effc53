package jdk

// VariesBetweenRuns reports whether a constant field of a JDK class is known to get another value in each run.
func VariesBetweenRuns(class, field string) bool {
	switch class {
	case "java/util/ImmutableCollections":
		return field == "SALT32L" || field == "REVERSE"
	case "java/lang/Enum":
		return field == "hash"
	}
	return false
}
