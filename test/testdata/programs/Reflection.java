// releases: 17 21 25
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Reflection {
    @Retention(RetentionPolicy.RUNTIME) @interface Tag { String value(); int[] sizes() default {1, 2}; }

    @Tag("box") static class Box<T extends Comparable<T>> {
        private List<T> items = new ArrayList<>();
        static short limit = 3;
        private long scale(@Tag("by") int factor, double extra) throws IllegalStateException {
            if (factor < 0) throw new IllegalStateException("negative");
            return (long) (factor * limit + extra);
        }
    }

    public static void main(String[] args) throws Exception {
        Object box = Box.class.getDeclaredConstructor().newInstance();
        Method scale = Box.class.getDeclaredMethod("scale", int.class, double.class);
        System.out.println(scale.toGenericString() + " " + ((Tag) scale.getParameterAnnotations()[0][0]).value());
        System.out.println(Box.class.toGenericString() + " " + Arrays.toString(Box.class.getAnnotation(Tag.class).sizes()));
        System.out.println(Box.class.getDeclaredField("items").getGenericType() + " " + Box.class.getNestHost());
        Box.class.getDeclaredField("limit").setShort(null, (short) 10);
        System.out.println(scale.invoke(box, 'a', 1));
        try {
            scale.invoke(box, -1, 0);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        }
        try {
            String.class.getDeclaredField("value").setAccessible(true);
        } catch (InaccessibleObjectException e) {
            System.out.println("java.lang is closed");
        }
        Object grid = Array.newInstance(char.class, 2, 3);
        Array.setChar(Array.get(grid, 1), 2, 'z');
        System.out.println(grid.getClass().getName() + " " + Array.getInt(Array.get(grid, 1), 2));
        CharSequence proxy = (CharSequence) Proxy.newProxyInstance(null, new Class<?>[] {CharSequence.class}, (self, method, arguments) -> method.getName().length());
        System.out.println(proxy.length());
    }
}
