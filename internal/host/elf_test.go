package host

import "testing"

func TestDefinedLibraryIsFoundBySoname(t *testing.T) {
	exports := []Export{{"first_made_up_function", ForeignStub(1)}, {"second", ForeignStub(2)}}
	if err := DefineLibrary("libmadeup.so", "MADEUP_1", exports); err != nil {
		t.Fatal(err)
	}
	library, err := Open("libmadeup.so", BindLazily)
	if err != nil {
		t.Fatal(err)
	}
	for _, export := range exports {
		if got := library.Symbol(export.Name); got != export.Address {
			t.Errorf("%s is at %#x, want %#x", export.Name, got, export.Address)
		}
	}
	if library.Symbol("third") != 0 {
		t.Error("found a symbol that was not defined")
	}
}

func TestMissingLibraryIsAnError(t *testing.T) {
	if _, err := Open("/no/such/library.so", BindLazily); err == nil {
		t.Error("opened a missing library")
	}
}
