import jakarta.servlet.ServletException;
import jakarta.servlet.http.*;
import java.io.IOException;
import java.sql.*;
import org.h2.jdbcx.JdbcConnectionPool;

/** Keeps each account's last twenty payments in H2, which is a part of the application and is reloaded with it. */
public class Bank extends HttpServlet {
    private JdbcConnectionPool pool;

    @Override public void init() throws ServletException {
        // H2 2.1 sometimes loses commits when it compacts as it closes, on HotSpot too.
        pool = JdbcConnectionPool.create("jdbc:h2:./bank;DB_CLOSE_ON_EXIT=FALSE;MAX_COMPACT_TIME=0", "", "");
        try (Connection db = pool.getConnection()) {
            db.createStatement().execute(
                "create table if not exists payment(account int, number int, amount bigint, memo varchar, primary key(account, number))");
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }

    @Override public void destroy() {
        pool.dispose();
        org.h2.Driver.unload();
    }

    @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        int account = Integer.parseInt(request.getParameter("account")), number = Integer.parseInt(request.getParameter("number"));
        long amount = Long.parseLong(request.getParameter("amount"));
        try (Connection db = pool.getConnection()) {
            db.setAutoCommit(false);
            prepare(db, "insert into payment values(?, ?, ?, ?)", account, number, amount, "paid %x".formatted(amount)).execute();
            prepare(db, "delete from payment where account = ? and number <= ?", account, number - 20).execute();
            ResultSet totals = prepare(db, "select count(*), sum(amount), max(upper(memo)) from payment where account = ?", account).executeQuery();
            totals.next();
            String reply = totals.getInt(1) + " " + totals.getBigDecimal(2) + " " + totals.getString(3);
            db.commit();
            response.getWriter().print(reply);
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }

    private static PreparedStatement prepare(Connection db, String sql, Object... values) throws SQLException {
        PreparedStatement statement = db.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        return statement;
    }
}
