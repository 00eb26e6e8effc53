/** Prices orders in a hot loop. Half-way through, a plug-in brings a second kind of discount. */
public class Checkout {
    interface Discount {
        long apply(long cents);
    }

    static final class Percentage implements Discount {
        public long apply(long cents) {
            return cents - cents / 10;
        }
    }

    static final class Voucher implements Discount {
        public long apply(long cents) {
            return Math.max(cents - 500, 0);
        }
    }

    record Order(long cents, Discount discount) {}

    static long total(Order[] orders) {
        long total = 0;
        for (Order order : orders) {
            total += order.discount().apply(order.cents());
        }
        return total;
    }

    static Order[] takeOrders(int day, Discount[] discounts) {
        Order[] orders = new Order[2000];
        for (int i = 0; i < orders.length; i++) {
            orders[i] = new Order(1000 + (day + 37L * i) % 9000, discounts[i % discounts.length]);
        }
        return orders;
    }

    public static void main(String[] args) throws Exception {
        int days = args.length > 0 ? Integer.parseInt(args[0]) : 150_000;
        Discount[] discounts = {new Percentage(), new Percentage()};
        long revenue = 0;
        for (int day = 0; day < days; day++) {
            if (day == days / 2) {
                discounts[1] = (Discount) Class.forName("Checkout$Voucher").getDeclaredConstructor().newInstance();
            }
            revenue += total(takeOrders(day, discounts));
        }
        System.out.println(revenue);
    }
}
