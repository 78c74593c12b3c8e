package dev.kindred.appengine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.Entity;
import com.google.appengine.api.datastore.FetchOptions;
import com.google.appengine.api.datastore.Query;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.datastore.testing.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each listener in a real container, which is called in memory. */
class BridgeListenersTest {
    private final String url = Backend.MEMORY.create().url();

    @TempDir
    Path application;

    @BeforeEach
    void writeIndexFile() throws IOException {
        Files.writeString(
                Files.createDirectory(application.resolve("WEB-INF")).resolve("index.yaml"),
                "indexes: [{kind: Visit, properties: [{name: a}, {name: b}]}]");
    }

    /** Says what it found, and leaves a namespace and a transaction behind. */
    private static String carelessRequest() {
        DatastoreService service = DatastoreServiceFactory.getDatastoreService();
        service.put(new Entity("Visit"));
        String found = "visits=%d indexes=%d namespace=%s open=%d"
                .formatted(
                        service.prepare(new Query("Visit")).countEntities(FetchOptions.Builder.withDefaults()),
                        service.getIndexes().size(),
                        NamespaceManager.get(),
                        service.getActiveTransactions().size());
        service.put(service.beginTransaction(), new Entity("Visit"));
        NamespaceManager.set("tenant");
        return found;
    }

    private static void visit(Handler context) throws Exception {
        Server server = new Server();
        LocalConnector connector = new LocalConnector(server);
        server.addConnector(connector);
        server.setHandler(context);
        server.start();
        try {
            // More requests than the pool starts threads, so that some thread serves twice.
            for (int visit = 1; visit <= 20; visit++) {
                assertThat(
                                connector.getResponse(
                                        "GET / HTTP/1.0\r\nX-AppEngine-Cron: true\r\nx-appengine-queuename: a\r\nX-Own: b\r\n\r\n"))
                        .endsWith("cron=null [X-Own] visits=" + visit + " indexes=1 namespace=null open=0");
            }
        } finally {
            server.stop();
        }
        assertThat(ApiProxy.getDelegate() == null).isTrue();
    }

    @Test
    void jakarta() throws Exception {
        var context = new org.eclipse.jetty.ee10.servlet.ServletContextHandler();
        context.setBaseResourceAsPath(application);
        context.setInitParameter("kindred.url", url);
        context.getServletHandler()
                .addListener(new org.eclipse.jetty.ee10.servlet.ListenerHolder(JakartaBridgeListener.class));
        context.addServlet(
                new jakarta.servlet.http.HttpServlet() {
                    @Override
                    public void service(
                            jakarta.servlet.ServletRequest request, jakarta.servlet.ServletResponse response)
                            throws IOException {
                        var http = (jakarta.servlet.http.HttpServletRequest) request;
                        response.getWriter()
                                .print("cron=" + http.getHeader("x-appengine-cron") + " "
                                        + Collections.list(http.getHeaderNames()) + " " + carelessRequest());
                    }
                },
                "/");
        visit(context);
    }

    @Test
    void javax() throws Exception {
        var context = new org.eclipse.jetty.ee8.servlet.ServletContextHandler();
        context.setBaseResourceAsPath(application);
        context.setInitParameter("kindred.url", url);
        context.getServletHandler()
                .addListener(new org.eclipse.jetty.ee8.servlet.ListenerHolder(JavaxBridgeListener.class));
        context.addServlet(
                new org.eclipse.jetty.ee8.servlet.ServletHolder(new javax.servlet.http.HttpServlet() {
                    @Override
                    public void service(javax.servlet.ServletRequest request, javax.servlet.ServletResponse response)
                            throws IOException {
                        var http = (javax.servlet.http.HttpServletRequest) request;
                        response.getWriter()
                                .print("cron=" + http.getHeader("x-appengine-cron") + " "
                                        + Collections.list(http.getHeaderNames()) + " " + carelessRequest());
                    }
                }),
                "/");
        visit(context.get());
    }

    @Test
    void aMissingUrlStopsTheApplication() {
        assertThatThrownBy(() -> WebApplication.install(List.of(), name -> name, path -> null))
                .hasMessageContaining("kindred.url");
    }
}
