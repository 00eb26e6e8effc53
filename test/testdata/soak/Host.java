import jakarta.servlet.http.*;
import java.io.*;
import java.lang.management.*;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Serves the web application in args[0] on a free loopback port, which it prints, until its standard input ends. */
public class Host {
    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat-base");
        Connector connector = new Connector();
        connector.setProperty("address", "127.0.0.1");
        connector.setPort(0);
        tomcat.setConnector(connector);
        Context bank = tomcat.addContext("/bank", args[0]);
        bank.addLifecycleListener(event -> { // a reload forgets the servlets
            if (event.getType().equals(Context.CONFIGURE_START_EVENT)) Tomcat.addServlet(bank, "bank", "Bank").addMapping("/");
        });
        Tomcat.addServlet(tomcat.addContext("", null), "admin", new HttpServlet() {
            @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                if (request.getRequestURI().equals("/redeploy")) bank.reload();
                long code = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getName().startsWith("Code")).mapToLong(pool -> pool.getUsage().getUsed()).sum();
                response.getWriter().print(code + " " + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
            }
        }).addMapping("/");
        tomcat.start();
        System.out.println(connector.getLocalPort());
        System.in.readAllBytes();
        tomcat.stop();
        tomcat.destroy();
    }
}
