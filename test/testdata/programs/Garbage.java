// releases: 17 21 25
// vm: -Xmx32m
import java.lang.ref.*;
import java.util.*;

/** A live graph keeps its contents, hashes and locks while several heaps' worth of garbage goes by. */
public class Garbage {
    static class Link {
        Link next;
        long[] payload;
        Link(Link next, int value) { this.next = next; payload = new long[] {value, ~value}; }
    }

    static byte[] garbage;

    static void fillHeap() {
        List<byte[]> hoard = new ArrayList<>();
        while (true) hoard.add(new byte[1 << 20]);
    }

    public static void main(String[] args) throws Exception {
        Link[] old = new Link[64];
        Object key = new Object();
        int hash = key.hashCode();
        synchronized (key) {
            for (int i = 0; i < 6_000; i++) {
                old[i % 64] = new Link(i % 5 == 0 ? null : old[i % 64], i);
                garbage = new byte[20_000];
            }
        }
        long sum = 0;
        for (Link head : old) for (Link link = head; link != null; link = link.next) sum = sum * 31 + link.payload[0] - link.payload[1];
        System.out.println(sum + " " + (key.hashCode() == hash));

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> kept = new WeakReference<>(key), lost = new WeakReference<>(new Object(), queue);
        System.gc();
        System.out.println((kept.get() == key) + " " + lost.get() + " " + (queue.remove() == lost));

        Reference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        try {
            fillHeap();
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage() + " " + soft.get());
        }
    }
}
