package ir

// Cond is a relation between two values. Each stands beside its negation.
type Cond uint8

// The conditions.
const (
	// On floating point these six are Java's: only Ne holds if either operand is NaN.
	Eq Cond = iota
	Ne
	Lt
	NotLt // on floating point: greater, equal or unordered
	Le
	NotLe
	Gt // floating point only, as are the next three: integers use Lt, NotLt, Le and NotLe
	NotGt
	Ge
	NotGe
	Below // unsigned
	NotBelow
	BelowEq
	NotBelowEq

	// Subtype is class, superclass: both are Meta, and either may be a ConstClass.
	Subtype
	NotSubtype
	// Castable is object, superclass: the object is null or an instance. Only a Guard has it.
	Castable
	NotCastable
	// Storable is array, object: aastore would succeed. Only a Guard has it.
	Storable
	NotStorable
	// Initialised is class, class: it is initialised, or this thread is at it. Only a Guard has it.
	Initialised
	NotInitialised
	// AddFits, SubFits and MulFits hold if the signed operation does not overflow. Only a Guard has them.
	AddFits
	AddOverflows
	SubFits
	SubOverflows
	MulFits
	MulOverflows

	condCount
)

var condNames = [condCount]string{
	"eq", "ne", "lt", "notlt", "le", "notle", "gt", "notgt", "ge", "notge", "below", "notbelow", "beloweq", "notbeloweq",
	"subtype", "notsubtype", "castable", "notcastable", "storable", "notstorable", "initialised", "notinitialised",
	"addfits", "addoverflows", "subfits", "suboverflows", "mulfits", "muloverflows",
}

// Negate returns the condition that holds exactly when c does not.
func (c Cond) Negate() Cond { return c ^ 1 }

// IsNegated reports whether c is the second of its pair.
func (c Cond) IsNegated() bool { return c&1 != 0 }

// IsComparison reports whether the condition compares its operands as numbers.
func (c Cond) IsComparison() bool { return c < Subtype }

// Swap returns the comparison that gives the same answer with its operands, of kind k, exchanged.
func (c Cond) Swap(k Kind) Cond {
	if k.IsFloat() {
		return [...]Cond{Eq, Ne, Gt, NotGt, Ge, NotGe, Lt, NotLt, Le, NotLe}[c]
	}
	return [...]Cond{Eq, Ne, NotLe, Le, NotLt, Lt, Below: NotBelowEq, BelowEq, NotBelow, Below}[c]
}

func (c Cond) String() string { return condNames[c] }
