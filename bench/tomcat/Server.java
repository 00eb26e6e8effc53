import jakarta.servlet.http.*;
import java.io.IOException;
import java.util.*;
import java.util.stream.Collectors;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Serves on a free loopback port, which it prints, until its standard input ends. */
public class Server {
    /** Answers with a table of the words of a text, the most frequent first. */
    static class Frequencies extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            Map<String, Long> counts = Arrays.stream(request.getParameter("text").split("\\W+"))
                .collect(Collectors.groupingBy(word -> word.toLowerCase(Locale.ROOT), TreeMap::new, Collectors.counting()));
            response.setContentType("text/html;charset=UTF-8");
            response.getWriter().print(counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(entry -> "<tr><td>%s<td>%d".formatted(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining("\n", "<table>", "</table>")));
        }
    }

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat-base");
        Connector connector = new Connector();
        connector.setProperty("address", "127.0.0.1");
        connector.setProperty("maxKeepAliveRequests", "-1");
        connector.setPort(0);
        tomcat.setConnector(connector);
        Tomcat.addServlet(tomcat.addContext("", null), "frequencies", new Frequencies()).addMapping("/");
        tomcat.start();
        System.out.println(connector.getLocalPort());
        System.in.readAllBytes();
        tomcat.stop();
        tomcat.destroy();
    }
}
