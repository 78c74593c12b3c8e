package dev.kindred.canteen;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;

/** Serves the application on loopback. It takes the application's directory, and may take a store's URL and a port. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        String url = arguments.length > 1 ? arguments[1] : "kindred:file:canteen-data";
        Server server = start(arguments[0], url, arguments.length > 2 ? Integer.parseInt(arguments[2]) : 8080);
        System.out.println("The canteen is at " + server.getURI());
    }

    static Server start(String directory, String url, int port) throws Exception {
        WebAppContext application = new WebAppContext(directory, "/");
        application.setInitParameter("kindred.url", url);
        application.setThrowUnavailableOnStartupException(true);
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        server.setHandler(application);
        server.setStopAtShutdown(true);
        server.start();
        return server;
    }
}
