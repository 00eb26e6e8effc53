package intrinsic

import "dewar/internal/classfile"

// Lookup returns what a method of a boot class does. Methods of other loaders' classes are never intrinsic.
func Lookup(class, name, descriptor string) Intrinsic {
	for _, r := range rowsOf(class) {
		if r.name == name && (r.descriptor == descriptor || r.descriptor == polymorphic) {
			return Intrinsic{Op: r.op, Kind: r.kind, Order: r.order()}
		}
	}
	if class == unsafeClass {
		return unsafeAccess(name, descriptor)
	}
	return Intrinsic{}
}

// Methods yields the class, and the name and descriptor, of each intrinsic but Unsafe's accessors.
// A signature-polymorphic one has no descriptor.
func Methods(yield func(class string, method [2]string) bool) {
	for i := range classes {
		for _, r := range classes[i].rows {
			if !yield(classes[i].name, [2]string{r.name, r.descriptor}) {
				return
			}
		}
	}
}

func rowsOf(class string) []row {
	for i := range classes {
		if classes[i].name == class {
			return classes[i].rows
		}
	}
	return nil
}

type row struct {
	name, descriptor string
	op               Op
	kind             classfile.Kind
}

func (r row) order() Order {
	switch {
	case r.op != Fence:
		return Plain
	case r.name == "fullFence":
		return Volatile
	case r.name == "loadFence":
		return Acquire
	}
	return Release
}

const (
	polymorphic = ""
	unsafeClass = "jdk/internal/misc/Unsafe"

	object  = "Ljava/lang/Object;"
	mirror  = "Ljava/lang/Class;"
	thread  = "Ljava/lang/Thread;"
	factory = "Ljava/util/function/BiFunction;"
)

var classes = [...]struct {
	name string
	rows []row
}{
	{"java/lang/Object", []row{
		{"<init>", "()V", ObjectInit, 0},
		{"getClass", "()" + mirror, GetClass, 0},
		{"hashCode", "()I", HashCode, 0},
		{"clone", "()" + object, Clone, 0},
		{"notify", "()V", Notify, 0},
		{"notifyAll", "()V", Notify, 0},
	}},
	{"java/lang/System", []row{
		{"arraycopy", "(" + object + "I" + object + "II)V", ArrayCopy, 0},
		{"identityHashCode", "(" + object + ")I", IdentityHash, 0},
		{"nanoTime", "()J", NanoTime, 0},
		{"currentTimeMillis", "()J", CurrentTimeMillis, 0},
	}},
	{"jdk/internal/misc/VM", []row{{"getNanoTimeAdjustment", "(J)J", NanosecondsSince, 0}}},
	{"java/lang/Class", []row{
		{"isInstance", "(" + object + ")Z", IsInstance, 0},
		{"isAssignableFrom", "(" + mirror + ")Z", IsAssignableFrom, 0},
		{"cast", "(" + object + ")" + object, Cast, 0},
		{"getSuperclass", "()" + mirror, GetSuperclass, 0},
		{"isHidden", "()Z", IsHidden, 0},
		{"isInterface", "()Z", IsInterface, 0},
		{"isPrimitive", "()Z", IsPrimitive, 0},
		{"isArray", "()Z", IsArray, 0},
		{"getModifiers", "()I", ClassModifiers, 0},
	}},
	{"java/lang/Thread", []row{
		{"currentThread", "()" + thread, CurrentThread, 0},
		{"currentCarrierThread", "()" + thread, CurrentCarrier, 0},
		{"scopedValueCache", "()[" + object, ScopedCache, 0},
		{"setScopedValueCache", "([" + object + ")V", SetScopedCache, 0},
		{"setCurrentThread", "(" + thread + ")V", SetCurrent, 0},
		{"onSpinWait", "()V", SpinWait, 0},
		{"holdsLock", "(" + object + ")Z", HoldsLock, 0},
		{"ensureMaterializedForStackWalk", "(" + object + ")V", KeepAlive, 0},
	}},
	{"java/lang/VirtualThread", []row{
		{"notifyJvmtiStart", "()V", Announce, 0},
		{"notifyJvmtiEnd", "()V", Announce, 0},
		{"notifyJvmtiMount", "(Z)V", Announce, 0},
		{"notifyJvmtiUnmount", "(Z)V", Announce, 0},
		{"notifyJvmtiDisableSuspend", "(Z)V", Announce, 0},
		{"notifyJvmtiHideFrames", "(Z)V", Announce, 0},
	}},
	{"java/security/AccessController", []row{{"ensureMaterializedForStackWalk", "(" + object + ")V", KeepAlive, 0}}},
	{"jdk/internal/vm/Continuation", []row{{"pin", "()V", Pin, 0}, {"unpin", "()V", Unpin, 0}}},
	{"java/lang/Math", mathRows[:]},
	{"java/lang/StrictMath", mathRows[elementaryRows:]},
	{"java/lang/Integer", []row{
		{"bitCount", "(I)I", BitCount, 'I'},
		{"numberOfLeadingZeros", "(I)I", LeadingZeros, 'I'},
		{"numberOfTrailingZeros", "(I)I", TrailingZeros, 'I'},
		{"reverseBytes", "(I)I", ReverseBytes, 'I'},
		{"compress", "(II)I", CompressBits, 'I'},
		{"expand", "(II)I", ExpandBits, 'I'},
		{"compareUnsigned", "(II)I", CompareUnsigned, 'I'},
		{"divideUnsigned", "(II)I", DivideUnsigned, 'I'},
		{"remainderUnsigned", "(II)I", RemainderUnsigned, 'I'},
	}},
	{"java/lang/Long", []row{
		{"bitCount", "(J)I", BitCount, 'J'},
		{"numberOfLeadingZeros", "(J)I", LeadingZeros, 'J'},
		{"numberOfTrailingZeros", "(J)I", TrailingZeros, 'J'},
		{"reverseBytes", "(J)J", ReverseBytes, 'J'},
		{"compress", "(JJ)J", CompressBits, 'J'},
		{"expand", "(JJ)J", ExpandBits, 'J'},
		{"compareUnsigned", "(JJ)I", CompareUnsigned, 'J'},
		{"divideUnsigned", "(JJ)J", DivideUnsigned, 'J'},
		{"remainderUnsigned", "(JJ)J", RemainderUnsigned, 'J'},
	}},
	{"java/lang/Short", []row{{"reverseBytes", "(S)S", ReverseBytes, 'S'}}},
	{"java/lang/Character", []row{{"reverseBytes", "(C)C", ReverseBytes, 'C'}}},
	{"java/lang/Float", []row{
		{"floatToRawIntBits", "(F)I", ToRawBits, 'F'},
		{"floatToFloat16", "(F)S", ToHalf, 'F'},
		{"float16ToFloat", "(S)F", FromHalf, 'F'},
		{"intBitsToFloat", "(I)F", FromBits, 'F'},
	}},
	{"java/lang/Double", []row{
		{"doubleToRawLongBits", "(D)J", ToRawBits, 'D'},
		{"longBitsToDouble", "(J)D", FromBits, 'D'},
	}},
	{"java/lang/StringUTF16", []row{
		{"getChar", "([BI)C", GetUTF16, 'C'},
		{"putChar", "([BII)V", PutUTF16, 'C'},
		{"compareTo", "([B[B)I", CompareStrings, 'C'},
		{"indexOfChar", "([BIII)I", IndexOfChar, 'C'},
		{"indexOf", "([B[B)I", ContainsString, 'C'},
		{"indexOf", "([BI[BII)I", IndexOfString, 'C'},
		{"compress", "([CI[BII)I", Compress, 'C'},
		{"compress", "([BI[BII)I", Compress, 'B'},
	}},
	{"java/lang/StringLatin1", []row{
		{"equals", "([B[B)Z", ArraysEqual, 'B'},
		{"compareTo", "([B[B)I", CompareStrings, 'B'},
		{"compareToUTF16", "([B[B)I", CompareMixed, 'B'},
		{"indexOfChar", "([BIII)I", IndexOfChar, 'B'},
		{"indexOf", "([B[B)I", ContainsString, 'B'},
		{"indexOf", "([BI[BII)I", IndexOfString, 'B'},
		{"inflate", "([BI[CII)V", Inflate, 'C'},
		{"inflate", "([BI[BII)V", Inflate, 'B'},
	}},
	{"java/lang/StringCoding", []row{
		{"countPositives", "([BII)I", CountPositives, 'B'},
		{"hasNegatives", "([BII)Z", HasNegatives, 'B'},
		{"implEncodeISOArray", "([BI[BII)I", Compress, 'B'},
		{"implEncodeAsciiArray", "([CI[BII)I", EncodeASCII, 'C'},
	}},
	{"sun/nio/cs/ISO_8859_1$Encoder", []row{{"implEncodeISOArray", "([CI[BII)I", Compress, 'C'}}},
	{"java/util/Arrays", []row{
		{"equals", "([B[B)Z", ArraysEqual, 'B'},
		{"equals", "([C[C)Z", ArraysEqual, 'C'},
		{"fill", "([ZZ)V", FillArray, 'Z'}, {"fill", "([ZIIZ)V", FillArray, 'Z'},
		{"fill", "([BB)V", FillArray, 'B'}, {"fill", "([BIIB)V", FillArray, 'B'},
		{"fill", "([CC)V", FillArray, 'C'}, {"fill", "([CIIC)V", FillArray, 'C'},
		{"fill", "([SS)V", FillArray, 'S'}, {"fill", "([SIIS)V", FillArray, 'S'},
		{"fill", "([II)V", FillArray, 'I'}, {"fill", "([IIII)V", FillArray, 'I'},
		{"fill", "([JJ)V", FillArray, 'J'}, {"fill", "([JIIJ)V", FillArray, 'J'},
		{"fill", "([FF)V", FillArray, 'F'}, {"fill", "([FIIF)V", FillArray, 'F'},
		{"fill", "([DD)V", FillArray, 'D'}, {"fill", "([DIID)V", FillArray, 'D'},
		{"fill", "([" + object + object + ")V", FillArray, 'L'}, {"fill", "([" + object + "II" + object + ")V", FillArray, 'L'},
	}},
	{"jdk/internal/util/ArraysSupport", []row{
		{"vectorizedMismatch", "(" + object + "J" + object + "JII)I", Mismatch, 0},
		{"vectorizedHashCode", "(" + object + "IIII)I", HashArray, 0},
	}},
	{"java/util/zip/CRC32", []row{
		{"update", "(II)I", CRC32, 'I'},
		{"updateBytes0", "(I[BII)I", CRC32, 'L'},
		{"updateByteBuffer0", "(IJII)I", CRC32, 'J'},
	}},
	{"java/util/zip/CRC32C", []row{
		{"updateBytes", "(I[BII)I", CRC32C, 'L'},
		{"updateDirectByteBuffer", "(IJII)I", CRC32C, 'J'},
	}},
	{"java/util/zip/Adler32", []row{
		{"updateBytes", "(I[BII)I", Adler32, 'L'},
		{"updateByteBuffer", "(IJII)I", Adler32, 'J'},
	}},
	{"java/util/Base64$Encoder", []row{{"encodeBlock", "([BII[BIZ)V", EncodeBase64, 0}}},
	{"java/util/Base64$Decoder", []row{{"decodeBlock", "([BII[BIZZ)I", DecodeBase64, 0}}},
	{"com/sun/crypto/provider/CounterMode", []row{{"implCrypt", "([BII[BI)I", CounterMode, 0}}},
	{"com/sun/crypto/provider/CipherBlockChaining", []row{
		{"implEncrypt", "([BII[BI)I", ChainEncrypt, 0},
		{"implDecrypt", "([BII[BI)I", ChainDecrypt, 0},
	}},
	{"com/sun/crypto/provider/ChaCha20Cipher", []row{{"implChaCha20Block", "([I[B)I", ChaCha20, 0}}},
	{"com/sun/crypto/provider/Poly1305", []row{{"processMultipleBlocks", "([BII[J[J)V", Poly1305, 0}}},
	{"java/util/DualPivotQuicksort", []row{
		{"insertionSort", "([III)V", SortFew, 'I'}, {"mixedInsertionSort", "([III)V", SortFew, 'I'},
		{"insertionSort", "([JII)V", SortFew, 'J'}, {"mixedInsertionSort", "([JII)V", SortFew, 'J'},
		{"insertionSort", "([FII)V", SortFew, 'F'}, {"mixedInsertionSort", "([FII)V", SortFew, 'F'},
		{"insertionSort", "([DII)V", SortFew, 'D'}, {"mixedInsertionSort", "([DII)V", SortFew, 'D'},
		{"mixedInsertionSort", "([IIII)V", SortFew, 'I'}, {"mixedInsertionSort", "([JIII)V", SortFew, 'J'},
		{"mixedInsertionSort", "([FIII)V", SortFew, 'F'}, {"mixedInsertionSort", "([DIII)V", SortFew, 'D'},
		{"partitionDualPivot", "([IIIII)[I", PartitionInThree, 'I'}, {"partitionSinglePivot", "([IIIII)[I", PartitionAround, 'I'},
		{"partitionDualPivot", "([JIIII)[I", PartitionInThree, 'J'}, {"partitionSinglePivot", "([JIIII)[I", PartitionAround, 'J'},
		{"partitionDualPivot", "([FIIII)[I", PartitionInThree, 'F'}, {"partitionSinglePivot", "([FIIII)[I", PartitionAround, 'F'},
		{"partitionDualPivot", "([DIIII)[I", PartitionInThree, 'D'}, {"partitionSinglePivot", "([DIIII)[I", PartitionAround, 'D'},
	}},
	{"sun/security/provider/MD5", []row{{"implCompress0", "([BI)V", MD5, 0}}},
	{"sun/security/provider/SHA5", []row{{"implCompress0", "([BI)V", SHA512, 0}}},
	{"sun/security/provider/SHA", []row{{"implCompress0", "([BI)V", SHA1, 0}}},
	{"sun/security/provider/SHA2", []row{{"implCompress0", "([BI)V", SHA256, 0}}},
	{"com/sun/crypto/provider/AESCrypt", []row{
		{"implEncryptBlock", "([BI[BI)V", AESEncrypt, 0},
		{"implDecryptBlock", "([BI[BI)V", AESDecrypt, 0},
	}},
	{"com/sun/crypto/provider/GHASH", []row{{"processBlocks", "([BII[J[J)V", GHASH, 0}}},
	{"java/math/BigInteger", []row{
		{"implMultiplyToLen", "([II[II[I)[I", BigMultiply, 0},
		{"implSquareToLen", "([II[II)[I", BigSquare, 0},
		{"implMontgomeryMultiply", "([I[I[IIJ[I)[I", MontgomeryMultiply, 0},
		{"implMontgomerySquare", "([I[IIJ[I)[I", MontgomerySquare, 0},
	}},
	{"java/lang/ref/Reference", []row{
		{"get", "()" + object, ReferenceGet, 0},
		{"refersTo0", "(" + object + ")Z", RefersTo, 0},
		{"clear0", "()V", ReferenceClear, 0},
		{"reachabilityFence", "(" + object + ")V", KeepAlive, 0},
	}},
	{"java/lang/ref/PhantomReference", []row{
		{"refersTo0", "(" + object + ")Z", RefersTo, 0},
		{"clear0", "()V", ReferenceClear, 0},
	}},
	{"java/lang/reflect/Array", []row{
		{"newArray", "(" + mirror + "I)" + object, NewArray, 0},
		{"getByte", "(" + object + "I)B", GetPrimitive, 'B'}, {"setByte", "(" + object + "IB)V", SetPrimitive, 'B'},
		{"getChar", "(" + object + "I)C", GetPrimitive, 'C'}, {"setChar", "(" + object + "IC)V", SetPrimitive, 'C'},
		{"getShort", "(" + object + "I)S", GetPrimitive, 'S'}, {"setShort", "(" + object + "IS)V", SetPrimitive, 'S'},
		{"getInt", "(" + object + "I)I", GetPrimitive, 'I'}, {"setInt", "(" + object + "II)V", SetPrimitive, 'I'},
		{"getLong", "(" + object + "I)J", GetPrimitive, 'J'}, {"setLong", "(" + object + "IJ)V", SetPrimitive, 'J'},
		{"getFloat", "(" + object + "I)F", GetPrimitive, 'F'}, {"setFloat", "(" + object + "IF)V", SetPrimitive, 'F'},
		{"getDouble", "(" + object + "I)D", GetPrimitive, 'D'}, {"setDouble", "(" + object + "ID)V", SetPrimitive, 'D'},
		{"getLength", "(" + object + ")I", GetLength, 0},
		{"get", "(" + object + "I)" + object, GetElement, 0},
		{"set", "(" + object + "I" + object + ")V", SetElement, 0},
	}},
	{"java/lang/invoke/MethodHandle", []row{
		{"invokeBasic", polymorphic, InvokeBasic, 0},
		{"linkToStatic", polymorphic, LinkToStatic, 0},
		{"linkToSpecial", polymorphic, LinkToSpecial, 0},
		{"linkToVirtual", polymorphic, LinkToVirtual, 0},
		{"linkToInterface", polymorphic, LinkToInterface, 0},
		{"linkToNative", polymorphic, LinkToNative, 0},
	}},
	{"java/lang/invoke/MethodHandleImpl", []row{
		{"isCompileConstant", "(" + object + ")Z", IsCompileConstant, 0},
		{"profileBoolean", "(Z[I)Z", ProfileBoolean, 0},
	}},
	{"jdk/internal/reflect/Reflection", []row{
		{"getCallerClass", "()" + mirror, CallerClass, 0},
		{"getClassAccessFlags", "(" + mirror + ")I", ClassAccessFlags, 0},
	}},
	{"jdk/internal/util/Preconditions", []row{
		{"checkIndex", "(II" + factory + ")I", CheckIndex, 'I'},
		{"checkIndex", "(JJ" + factory + ")J", CheckIndex, 'J'},
	}},
	{unsafeClass, []row{
		{"loadFence", "()V", Fence, 0},
		{"storeFence", "()V", Fence, 0},
		{"storeStoreFence", "()V", Fence, 0},
		{"fullFence", "()V", Fence, 0},
		{"allocateInstance", "(" + mirror + ")" + object, AllocateInstance, 0},
		{"allocateMemory0", "(J)J", AllocateMemory, 0},
		{"freeMemory0", "(J)V", FreeMemory, 0},
		{"copyMemory0", "(" + object + "J" + object + "JJ)V", CopyMemory, 0},
		{"copySwapMemory0", "(" + object + "J" + object + "JJJ)V", CopySwapped, 0},
		{"setMemory0", "(" + object + "JJB)V", SetMemory, 0},
	}},
}

// Math and StrictMath agree on all of mathRows but the first few.
const elementaryRows = 6

var mathRows = [...]row{
	{"sin", "(D)D", Elementary, 'D'}, {"cos", "(D)D", Elementary, 'D'}, {"tan", "(D)D", Elementary, 'D'},
	{"exp", "(D)D", Elementary, 'D'}, {"log", "(D)D", Elementary, 'D'}, {"pow", "(DD)D", Elementary, 'D'},
	{"sqrt", "(D)D", Sqrt, 'D'},
	{"floor", "(D)D", Floor, 'D'},
	{"ceil", "(D)D", Ceil, 'D'},
	{"rint", "(D)D", Rint, 'D'},
	{"round", "(F)I", Round, 'F'}, {"round", "(D)J", Round, 'D'},
	{"signum", "(F)F", Signum, 'F'}, {"signum", "(D)D", Signum, 'D'},
	{"abs", "(I)I", Abs, 'I'}, {"abs", "(J)J", Abs, 'J'}, {"abs", "(F)F", Abs, 'F'}, {"abs", "(D)D", Abs, 'D'},
	{"min", "(II)I", Min, 'I'}, {"min", "(JJ)J", Min, 'J'}, {"min", "(FF)F", Min, 'F'}, {"min", "(DD)D", Min, 'D'},
	{"max", "(II)I", Max, 'I'}, {"max", "(JJ)J", Max, 'J'}, {"max", "(FF)F", Max, 'F'}, {"max", "(DD)D", Max, 'D'},
	{"fma", "(FFF)F", Fma, 'F'}, {"fma", "(DDD)D", Fma, 'D'},
	{"multiplyHigh", "(JJ)J", MultiplyHigh, 'J'},
	{"unsignedMultiplyHigh", "(JJ)J", UnsignedMultiplyHigh, 'J'},
	{"addExact", "(II)I", AddExact, 'I'}, {"addExact", "(JJ)J", AddExact, 'J'},
	{"subtractExact", "(II)I", SubtractExact, 'I'}, {"subtractExact", "(JJ)J", SubtractExact, 'J'},
	{"multiplyExact", "(II)I", MultiplyExact, 'I'}, {"multiplyExact", "(JJ)J", MultiplyExact, 'J'},
}
