// Each comment is the message that the method below it raises when called with zeros and nulls.
import java.util.*;

public class N {
  static N root;
  static int si = 1;
  static N[] arr = new N[300];
  static long[] longs;
  static int[] ints = {0, 1};
  static byte[] bs = {0};
  N next;
  long value;
  int idx;

  N self(int a, String[] b) { return null; }
  static N none(Object a, StringBuilder b, String c, Objects d, java.lang.Integer e, Object[][] f) { return null; }
  static int zero() { return 0; }
  // Cannot read field "next" because "<parameter2>" is null
  static Object param(long a, N b) { return b.next; }
  // Cannot read field "next" because "<local2>" is null
  static Object written(long a, N b) { b = root; return b.next; }
  // Cannot read field "next" because "<local2>" is null
  static Object maybeWritten(long a, N b) { if (a > 0) b = root; return b.next; }
  // Cannot read field "next" because "<local2>" is null
  static Object maybeWritten2(long a, N b) { if (a == 0) b = root; else a++; return b.next; }
  // Cannot read field "next" because "<local2>" is null
  static Object maybeWritten3(long a, N b) { if (a == 0) a++; else b = root; return b.next; }
  // Cannot assign field "idx" because "<parameter2>" is null
  static Object writtenLater(long a, N b) { while (a++ < 3) { b.idx = 1; b = root; } return null; }
  // Cannot read field "next" because "<parameter2>" is null
  static Object inHandler(long a, N b) { b = root; try { throw new Error(); } catch (Error e) { return b.next; } }
  // Cannot read field "next" because "N.arr[<parameter1>]" is null
  static Object incremented(int i) { i++; return arr[i].next; }
  // Cannot read field "next" because "<local0>" is null
  static Object local() { N x = null; return x.next; }
  // Cannot read field "next" because "this.next" is null
  Object viaThis() { return next.next; }
  // Cannot read field "next" because "<parameter1>" is null
  Object instanceParam(N p) { return p.next; }
  // Cannot read field "next" because "N.root" is null
  static Object stat() { return root.next; }
  // Cannot read field "next" because the return value of "N.none(Object, StringBuilder, String, java.util.Objects, java.lang.Integer, Object[][])" is null
  static Object result() { return none(null, null, null, null, null, null).next; }
  // Cannot read field "next" because "N.make().next" is null
  static Object resultField() { return make().next.next; }
  // Cannot read field "next" because "N.arr[N.zero()]" is null
  static Object resultIndex() { return arr[zero()].next; }
  // Cannot read field "next" because "N.array()[0]" is null
  static Object arrayOfResult() { return array()[0].next; }
  static N[] array() { return arr; }
  static N make() { return new N(); }
  // Cannot read field "next" because "next" is null
  static Object fresh() { return new N().next.next; }
  // Cannot read field "next" because "<array>[0]" is null
  static Object freshArray() { return (new N[1])[0].next; }
  // Cannot read field "next" because "N.arr[...]" is null
  static Object computed(int i) { return arr[i + 1].next; }
  // Cannot read field "next" because "N.arr[100]" is null
  static Object bipush() { return arr[100].next; }
  // Cannot read field "next" because "N.arr[200]" is null
  static Object sipush() { return arr[200].next; }
  // Cannot read field "next" because "N.arr[N.ints[N.si]]" is null
  static Object nested() { return arr[ints[si]].next; }
  // Cannot read field "next" because "N.arr[...]" is null
  static Object byteIndex() { return arr[bs[0]].next; }
  // Cannot read field "next" because "next.next.next.next.next" is null
  static Object deep() { N n = new N(); n.next = new N(); n.next.next = new N(); n.next.next.next = new N(); n.next.next.next.next = new N(); n.next.next.next.next.next = new N(); return n.next.next.next.next.next.next.next; }
  // Cannot load from int array because "<array>[0][0][0][0][0]" is null
  static Object deepArray() { int[][][][][][][] a = new int[1][1][1][1][1][1][]; return a[0][0][0][0][0][0][0]; }
  // Cannot read field "next" because "<local0>" is null
  static Object cast() { Object o = null; return ((N) o).next; }
  // Cannot read field "next" because "null" is null
  static Object literal() { return ((N) null).next; }
  // Cannot read field "next"
  static Object merged(int i) { return (i > 0 ? root : arr[0]).next; }
  // Cannot read field "next" because "N.arr[...]" is null
  static Object mergedIndex(int i) { return arr[i > 0 ? 1 : 2].next; }
  // Cannot invoke "N.self(int, String[])" because "N.root" is null
  static Object acrossBranch(int i) { return root.self(i > 0 ? 1 : 2, null); }
  // Cannot assign field "value" because "N.root" is null
  static void put() { root.value = 3; }
  // Cannot read field "value" because "N.root" is null
  static void compound() { root.value += 3; }
  // Cannot store to long array because "N.longs" is null
  static void storeLong() { longs[0] = 1; }
  // Cannot load from long array because "N.longs" is null
  static Object loadLong() { return longs[0]; }
  // Cannot store to byte/boolean array because "<local0>" is null
  static void storeBool() { boolean[] b = null; b[0] = true; }
  // Cannot load from object array because "<local0>" is null
  static Object loadObject() { Object[] b = null; return b[0]; }
  // Cannot read the array length because "N.longs" is null
  static Object length() { return longs.length; }
  // Cannot invoke "[J.clone()" because "N.longs" is null
  static Object arrayClone() { return longs.clone(); }
  // Cannot invoke "[Ljava.lang.String;.clone()" because "<local0>" is null
  static Object stringArrayClone() { String[] s = null; return s.clone(); }
  // Cannot enter synchronized block because "N.root" is null
  static void monitor() { synchronized (root) { si++; } }
  // Cannot throw exception because "<local0>" is null
  static void thrown() { RuntimeException e = null; throw e; }
  // Cannot invoke "String.concat(String)" because "<local0>" is null
  static Object string() { String s = null; return s.concat("x"); }
  // Cannot invoke "java.lang.StringBuilder.append(java.lang.CharSequence)" because "<local0>" is null
  static Object builder() { StringBuilder s = null; return s.append(s); }
  // Cannot invoke "Object.equals(Object)" because "<local0>" is null
  static Object object() { Object s = null; return s.equals(s); }
  // Cannot invoke "java.lang.Long.longValue()" because the return value of "java.util.Map.get(Object)" is null
  static Object unbox() { Map<String, Long> m = new HashMap<>(); long v = m.get("k"); return v; }
  // Cannot invoke "java.util.List.get(int)" because "<local0>" is null
  static Object iface() { List<String> l = null; return l.get(0); }
  // Cannot read field "next" because "N.root" is null
  static Object assigned() { N n; return (n = root).next; }
  // Cannot read field "next" because "<local1>" is null
  static Object afterSwitch(int i, N n) { switch (i) { case 0: n = null; case 1: i++; break; default: i--; } return n.next; }
}
