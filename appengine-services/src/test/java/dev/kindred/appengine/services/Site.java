package dev.kindred.appengine.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.users.User;
import com.google.appengine.api.users.UserService;
import com.google.appengine.api.users.UserServiceFactory;
import dev.kindred.appengine.JakartaBridgeListener;
import dev.kindred.appengine.JavaxBridgeListener;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.LoginConfig;
import org.apache.tomcat.util.descriptor.web.SecurityCollection;
import org.apache.tomcat.util.descriptor.web.SecurityConstraint;
import org.eclipse.jetty.ee8.nested.ServletConstraint;
import org.eclipse.jetty.security.Constraint;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.security.Credential;

/**
 * A web application at /app in a real container on loopback, with the constraints that App Engine applications have.
 * With a login, the container knows ada, an admin, and bob, both with the password "pw".
 */
final class Site implements AutoCloseable {
    enum Kind {
        JETTY_JAKARTA,
        JETTY_JAVAX,
        TOMCAT
    }

    /** What the application sees of a request. */
    record Seen(
            String method,
            String path,
            Map<String, String> headers,
            String body,
            String address,
            String namespace,
            User user,
            boolean admin) {}

    private static final Map<String, String> ROLES =
            Map.of("/admin/*", "admin", "/members/*", "*", "*.secret", "admin");
    private static final Map<String, String> USERS = Map.of("ada@example.com", "admin", "bob@example.com", "user");
    private static final String OPEN = "/admin/open";
    private static final String CONFIDENTIAL = "/secure/*";
    private static final jakarta.servlet.Filter UPGRADE =
            (request, response, chain) -> response.getWriter().print("upgraded");
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final Logger TOMCAT_LOG = Logger.getLogger("org.apache");

    final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();
    volatile ToIntFunction<Seen> handler;
    Server jetty;
    private AutoCloseable server;
    private int port;

    Site(Kind kind, Path root, Map<String, String> settings, boolean login, ToIntFunction<Seen> handler)
            throws Exception {
        this.handler = handler;
        Map<String, String> all =
                new HashMap<>(Map.of("kindred.url", "kindred:mem:" + UUID.randomUUID(), "kindred.sync", "false"));
        all.putAll(settings);
        switch (kind) {
            case JETTY_JAKARTA -> start(jakarta(root, all, login));
            case JETTY_JAVAX -> start(javax(root, all, login));
            case TOMCAT -> tomcat(root, all, login);
        }
    }

    Site(Path root, Map<String, String> settings, ToIntFunction<Seen> handler) throws Exception {
        this(Kind.JETTY_JAKARTA, root, settings, false, handler);
    }

    static void write(Path root, String name, String content) throws IOException {
        Files.writeString(Files.createDirectories(root.resolve("WEB-INF")).resolve(name), content);
    }

    private int serve(
            String method,
            String uri,
            String query,
            Enumeration<String> names,
            UnaryOperator<String> header,
            InputStream body,
            String address)
            throws IOException {
        Map<String, String> headers = new TreeMap<>();
        Collections.list(names).forEach(name -> headers.put(name.toLowerCase(Locale.ROOT), header.apply(name)));
        Optional.ofNullable(header.apply("x-APPENGINE-cron"))
                .ifPresent(value -> headers.put("x-appengine-cron", value));
        UserService users = UserServiceFactory.getUserService();
        Seen request = new Seen(
                method,
                uri.substring("/app".length()) + (query == null ? "" : "?" + query),
                headers,
                new String(body.readAllBytes(), UTF_8),
                address,
                NamespaceManager.get(),
                users.getCurrentUser(),
                users.isUserLoggedIn() && users.isUserAdmin());
        seen.add(request);
        return handler.applyAsInt(request);
    }

    private jakarta.servlet.Servlet jakartaServlet() {
        return new jakarta.servlet.http.HttpServlet() {
            @Override
            protected void service(
                    jakarta.servlet.http.HttpServletRequest in, jakarta.servlet.http.HttpServletResponse out)
                    throws IOException {
                out.setStatus(serve(
                        in.getMethod(),
                        in.getRequestURI(),
                        in.getQueryString(),
                        in.getHeaderNames(),
                        in::getHeader,
                        in.getInputStream(),
                        in.getRemoteAddr()));
            }
        };
    }

    /** Puts a filter before all others that answers by itself, as Jetty's WebSocket support does. */
    public static final class Upgrades implements jakarta.servlet.ServletContextListener {
        @Override
        public void contextInitialized(jakarta.servlet.ServletContextEvent event) {
            var servlets = org.eclipse.jetty.ee10.servlet.ServletContextHandler.getServletContextHandler(
                            event.getServletContext())
                    .getServletHandler();
            var filter = new org.eclipse.jetty.ee10.servlet.FilterHolder(UPGRADE);
            filter.setName("upgrades");
            var mapping = new org.eclipse.jetty.ee10.servlet.FilterMapping();
            mapping.setFilterName("upgrades");
            mapping.setPathSpec("*.socket");
            servlets.prependFilter(filter);
            servlets.prependFilterMapping(mapping);
        }
    }

    private static HashLoginService logins() {
        UserStore store = new UserStore();
        USERS.forEach((name, role) -> store.addUser(name, Credential.getCredential("pw"), new String[] {role}));
        HashLoginService logins = new HashLoginService("site");
        logins.setUserStore(store);
        return logins;
    }

    private Handler jakarta(Path root, Map<String, String> settings, boolean login) {
        var security = new org.eclipse.jetty.ee10.servlet.security.ConstraintSecurityHandler();
        Map<String, Constraint> rules =
                new HashMap<>(Map.of(OPEN, Constraint.ALLOWED, CONFIDENTIAL, Constraint.SECURE_TRANSPORT));
        ROLES.forEach(
                (path, role) -> rules.put(path, role.equals("*") ? Constraint.KNOWN_ROLE : Constraint.from(role)));
        rules.put("/", Constraint.FORBIDDEN);
        rules.forEach((path, rule) -> {
            var mapping = new org.eclipse.jetty.ee10.servlet.security.ConstraintMapping();
            mapping.setPathSpec(path);
            mapping.setMethod(path.equals("/") ? "DELETE" : null);
            mapping.setConstraint(rule);
            security.addConstraintMapping(mapping);
        });
        if (login) {
            security.setLoginService(logins());
            security.setAuthenticator(new org.eclipse.jetty.security.authentication.BasicAuthenticator());
        }
        var context = new org.eclipse.jetty.ee10.servlet.ServletContextHandler("/app");
        context.setSecurityHandler(security);
        context.setBaseResourceAsPath(root);
        settings.forEach(context::setInitParameter);
        context.getServletHandler()
                .addListener(new org.eclipse.jetty.ee10.servlet.ListenerHolder(JakartaBridgeListener.class));
        context.addServlet(new org.eclipse.jetty.ee10.servlet.ServletHolder(jakartaServlet()), "/*");
        context.getServletHandler().addListener(new org.eclipse.jetty.ee10.servlet.ListenerHolder(Upgrades.class));
        return context;
    }

    private Handler javax(Path root, Map<String, String> settings, boolean login) {
        var security = new org.eclipse.jetty.ee8.security.ConstraintSecurityHandler();
        for (String path : Stream.concat(ROLES.keySet().stream(), Stream.of(OPEN, CONFIDENTIAL, "/"))
                .toList()) {
            ServletConstraint rule =
                    ROLES.containsKey(path) ? new ServletConstraint(path, ROLES.get(path)) : new ServletConstraint();
            rule.setAuthenticate(ROLES.containsKey(path) || path.equals("/"));
            rule.setDataConstraint(
                    path.equals(CONFIDENTIAL) ? ServletConstraint.DC_CONFIDENTIAL : ServletConstraint.DC_NONE);
            var mapping = new org.eclipse.jetty.ee8.security.ConstraintMapping();
            mapping.setPathSpec(path);
            mapping.setMethod(path.equals("/") ? "DELETE" : null);
            mapping.setConstraint(rule);
            security.addConstraintMapping(mapping);
        }
        if (login) {
            security.setLoginService(logins());
            security.setAuthenticator(new org.eclipse.jetty.ee8.security.authentication.BasicAuthenticator());
        }
        var context = new org.eclipse.jetty.ee8.servlet.ServletContextHandler();
        context.setContextPath("/app");
        context.setSecurityHandler(security);
        context.setBaseResourceAsPath(root);
        settings.forEach(context::setInitParameter);
        context.getServletHandler()
                .addListener(new org.eclipse.jetty.ee8.servlet.ListenerHolder(JavaxBridgeListener.class));
        context.addServlet(
                new org.eclipse.jetty.ee8.servlet.ServletHolder(new javax.servlet.http.HttpServlet() {
                    @Override
                    protected void service(
                            javax.servlet.http.HttpServletRequest in, javax.servlet.http.HttpServletResponse out)
                            throws IOException {
                        out.setStatus(serve(
                                in.getMethod(),
                                in.getRequestURI(),
                                in.getQueryString(),
                                in.getHeaderNames(),
                                in::getHeader,
                                in.getInputStream(),
                                in.getRemoteAddr()));
                    }
                }),
                "/*");
        return context.get();
    }

    private void start(Handler context) throws Exception {
        jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        jetty.setHandler(context);
        server = jetty::stop;
        jetty.start();
    }

    private void tomcat(Path root, Map<String, String> settings, boolean login) throws Exception {
        TOMCAT_LOG.setLevel(Level.SEVERE);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(root.resolve("tomcat").toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("/app", root.toString());
        for (String path : Stream.concat(ROLES.keySet().stream(), Stream.of(OPEN, CONFIDENTIAL, "/"))
                .toList()) {
            SecurityConstraint rule = new SecurityConstraint();
            SecurityCollection paths = new SecurityCollection();
            paths.addPattern(path);
            rule.addCollection(paths);
            rule.addAuthRole(ROLES.get(path));
            rule.setUserConstraint(path.equals(CONFIDENTIAL) ? "CONFIDENTIAL" : "NONE");
            if (path.equals("/")) {
                paths.addMethod("DELETE");
                rule.setAuthConstraint(true);
            }
            context.addConstraint(rule);
        }
        if (login) {
            USERS.forEach((name, role) -> {
                tomcat.addUser(name, "pw");
                tomcat.addRole(name, role);
            });
            context.setLoginConfig(new LoginConfig("BASIC", "site", null, null));
            context.getPipeline().addValve(new org.apache.catalina.authenticator.BasicAuthenticator());
            context.setPreemptiveAuthentication(true);
        }
        settings.forEach(context::addParameter);
        context.addApplicationListener(JakartaBridgeListener.class.getName());
        // An initializer, such as Spring's, runs before any listener.
        context.addServletContainerInitializer(
                (classes, starting) ->
                        starting.addFilter("upgrades", UPGRADE).addMappingForUrlPatterns(null, false, "*.socket"),
                null);
        Tomcat.addServlet(context, "all", jakartaServlet()).addMapping("/*");
        server = () -> {
            tomcat.stop();
            tomcat.destroy();
        };
        tomcat.start();
        port = tomcat.getConnector().getLocalPort();
    }

    HttpResponse<String> request(String method, String path, String... headers) throws Exception {
        int at = jetty == null ? port : ((ServerConnector) jetty.getConnectors()[0]).getLocalPort();
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + at + "/app" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, HttpRequest.BodyPublishers.noBody());
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    int status(String path, String... headers) throws Exception {
        return request("GET", path, headers).statusCode();
    }

    Seen next() throws InterruptedException {
        return Objects.requireNonNull(seen.poll(60, TimeUnit.SECONDS), "The application got no request.");
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        for (Instant end = Instant.now().plusSeconds(120); !condition.getAsBoolean(); Thread.sleep(10)) {
            assertThat(Instant.now()).as("the wait for a condition").isBefore(end);
        }
    }

    @Override
    public void close() throws Exception {
        server.close();
    }
}
