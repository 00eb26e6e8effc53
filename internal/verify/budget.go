package verify

// A class file of 100 KB can describe billions of frame slots, which the verifier would compare and which it and the
// compilers would store. So each method has a budget, of about a second and 32 million stored slots.
const (
	budget      = 1 << 28
	storageCost = 8
)

// spend accounts for comparing slots.
func (v *verifier) spend(slots int) {
	if v.spent += slots; v.spent > budget {
		v.reject("Method is too complex to verify", "It has too many branches, handlers or subroutines for its %d locals", v.code.MaxLocals)
	}
}

// spendOnStorage accounts for slots that this or a later analysis keeps for a block.
func (v *verifier) spendOnStorage(slots int) { v.spend(storageCost * slots) }
