// releases: 17 21 25
import java.nio.*;
import java.util.*;

/** System.arraycopy, clone and bulk moves between buffers, with the messages of their failures. */
public class Copying {
    static class Sheep implements Cloneable {
        long weight = 1L << 40;
        Object name = "Dolly";
        Sheep copy() throws CloneNotSupportedException { return (Sheep) clone(); }
    }

    static void copy(Object from, int i, Object to, int j, int length) {
        try {
            System.arraycopy(from, i, to, j, length);
        } catch (NullPointerException e) {
            System.out.println("null");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        for (Object array : new Object[] {new int[4], new String[4]}) {
            copy(array, -1, array, 0, 1);
            copy(array, 0, array, -1, 1);
            copy(array, 0, array, 0, -1);
            copy(array, 2, array, 0, Integer.MAX_VALUE);
            copy(array, 0, array, 2, 3);
            copy(array, 0, new long[4], 0, 1);
            copy(new byte[4], 0, array, 0, 1);
            copy(array, 0, "text", 0, 1);
            copy("text", 0, array, 0, 1);
            copy(null, 0, array, 0, 1);
        }
        String[] strings = new String[4];
        copy(new Object[] {"a", null, 3, "d"}, 0, strings, 0, 4);
        copy(new Integer[] {null, 1}, 0, strings, 2, 2);
        copy(new int[][] {{1}}, 0, strings, 0, 1);
        System.out.println(Arrays.toString(strings));

        Sheep sheep = new Sheep().copy();
        System.out.println(sheep.weight + " " + sheep.name);
        try {
            new Copying().clone();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
        Object[] large = new Object[1 << 20];
        large[large.length - 1] = "last";
        System.out.println(large.clone()[large.length - 1]);

        ByteBuffer direct = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        direct.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
        long[] longs = new long[5];
        direct.asLongBuffer().get(longs);
        System.out.println(Arrays.toString(longs));
    }
}
