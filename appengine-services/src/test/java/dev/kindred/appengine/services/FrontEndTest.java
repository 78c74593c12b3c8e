package dev.kindred.appengine.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.taskqueue.DeferredTask;
import com.google.appengine.api.taskqueue.QueueFactory;
import com.google.appengine.api.taskqueue.TaskOptions;
import com.google.appengine.api.users.User;
import com.google.appengine.api.users.UserService;
import com.google.appengine.api.users.UserServiceFactory;
import com.google.appengine.tools.development.testing.LocalUserServiceTestConfig;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrontEndTest {
    private static final BlockingQueue<String> DEFERRED = new LinkedBlockingQueue<>();
    private static final String PROXY = "X-Forwarded-Email";

    @TempDir
    Path root;

    private record Later(String text) implements DeferredTask {
        @Override
        public void run() {
            DEFERRED.add(text + " in " + NamespaceManager.get());
        }
    }

    private static String[] as(String name) {
        return new String[] {
            "Authorization", "Basic " + Base64.getEncoder().encodeToString((name + "@example.com:pw").getBytes(UTF_8))
        };
    }

    private static String location(Site site, String path, String... headers) throws Exception {
        return site.request("GET", path, headers)
                .headers()
                .firstValue("Location")
                .orElseThrow()
                .replaceFirst("^http://127.0.0.1:[0-9]+", "");
    }

    @ParameterizedTest
    @EnumSource(names = {"JETTY_JAKARTA", "TOMCAT"})
    void guardsAFilterThatALibraryPutsFirst(Site.Kind kind) throws Exception {
        try (Site site = new Site(kind, root, Map.of(), false, seen -> 200)) {
            assertThat(site.request("GET", "/chat.socket").body()).isEqualTo("upgraded");
            assertThat(site.request("GET", "/admin/chat.socket").statusCode()).isEqualTo(403);
        }
    }

    @ParameterizedTest
    @EnumSource
    void byDefaultOnlyTasksPassTheConstraints(Site.Kind kind) throws Exception {
        try (Site site = new Site(kind, root, Map.of(), false, seen -> 200)) {
            String[] forged = {
                "X-AppEngine-Cron",
                "true",
                "X-AppEngine-QueueName",
                "default",
                "X-AppEngine-Current-Namespace",
                "other",
                "X-Google-DevAppserver-SkipAdminCheck",
                "true",
                PROXY,
                "ada@example.com"
            };
            for (String path : List.of(
                    "/admin",
                    "/admin/",
                    "/admin/a",
                    "/%61dmin/a",
                    "/admin;a=b/c",
                    "/x/../admin/a",
                    "/members/a",
                    "/a.secret",
                    "/_ah/queue/default",
                    "/_ah/queue/__deferred__",
                    "/_ah/login")) {
                assertThat(site.status(path, forged)).as(path).isEqualTo(403);
            }
            assertThat(site.request("DELETE", "/a").statusCode()).isEqualTo(403);
            assertThat(site.status(
                            "/admin/a",
                            "X-AppEngine-Kindred-Ticket",
                            UUID.randomUUID().toString()))
                    .isEqualTo(421);
            assertThat(location(site, "/secure/a?b=c")).isEqualTo("https://127.0.0.1/app/secure/a?b=c");
            assertThat(site.seen).isEmpty();

            for (String path : List.of("/administrator", "/admin/open", "/")) {
                assertThat(site.status(path, forged)).isEqualTo(200);
                Site.Seen seen = site.next();
                assertThat(seen.headers().keySet()).noneMatch(name -> name.matches("x-(appengine|google).*"));
                assertThat(Arrays.asList(seen.user(), seen.namespace(), seen.address()))
                        .containsExactly(null, null, "127.0.0.1");
            }

            for (String path : List.of("/admin/task", "/secure/task", "/_ah/queue/default")) {
                QueueFactory.getDefaultQueue()
                        .add(TaskOptions.Builder.withUrl(path)
                                .header("X-AppEngine-Cron", "true")
                                .header("Host", "other"));
                Site.Seen seen = site.next();
                assertThat(seen.path() + " " + seen.address()).isEqualTo(path + " 0.1.0.2");
                assertThat(seen.headers())
                        .containsEntry("x-appengine-queuename", "default")
                        .doesNotContainKeys("x-appengine-cron", "x-appengine-kindred-ticket");
            }
            NamespaceManager.set("tenant");
            QueueFactory.getDefaultQueue().add(TaskOptions.Builder.withPayload(new Later("ran")));
            NamespaceManager.set(null);
            assertThat(DEFERRED.poll(60, TimeUnit.SECONDS)).isEqualTo("ran in tenant");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theContainersLoginGivesTheUser(Site.Kind kind) throws Exception {
        try (Site site = new Site(kind, root, Map.of(), true, seen -> 200)) {
            assertThat(site.request("GET", "/members/a")
                            .headers()
                            .firstValue("WWW-Authenticate")
                            .orElseThrow())
                    .containsIgnoringCase("basic");
            assertThat(List.of(
                            site.status("/admin/a"),
                            site.status("/admin/a", as("eve")),
                            site.status("/admin/a", as("bob")),
                            site.status("/_ah/login")))
                    .containsExactly(401, 401, 403, 401);
            assertThat(site.status("/_ah/queue/__deferred__", as("ada"))).isEqualTo(403);
            assertThat(location(site, "/_ah/login?continue=/app/a%3Fb=c", as("bob")))
                    .isEqualTo("/app/a?b=c");
            for (String elsewhere : List.of(
                    "//example.com",
                    "/%5Cexample.com",
                    "https://example.com/",
                    "/%0D%0Aa:b",
                    "/.//example.com",
                    "/a/..//example.com")) {
                assertThat(location(site, "/_ah/logout?continue=" + elsewhere)).isEqualTo("/app/");
            }
            assertThat(site.seen).isEmpty();

            assertThat(List.of(
                            site.status("/admin/a", as("ada")),
                            site.status("/members/a", as("bob")),
                            site.status("/", as("bob")),
                            site.status("/")))
                    .containsOnly(200);
            assertThat(site.seen)
                    .extracting(seen -> seen.user() + " " + seen.admin())
                    .containsExactly(
                            "ada@example.com true", "bob@example.com false", "bob@example.com false", "null false");
        }
    }

    @Test
    void aFormLoginsPageNeedsNoUser() throws Exception {
        try (Site site = new Site(Site.Kind.JETTY_JAKARTA, root, Map.of(), true, seen -> 200)) {
            site.jetty.stop();
            var context = site.jetty.getDescendant(org.eclipse.jetty.ee10.servlet.ServletContextHandler.class);
            context.getSecurityHandler()
                    .setAuthenticator(new org.eclipse.jetty.security.authentication.FormAuthenticator(
                            "/members/login", "/members/error", false));
            context.setSessionHandler(new org.eclipse.jetty.ee10.servlet.SessionHandler());
            site.jetty.start();
            assertThat(location(site, "/members/a")).startsWith("/app/members/login");
            assertThat(List.of(site.status("/members/login"), site.status("/members/error")))
                    .containsOnly(200);

            String session = site.request("POST", "/j_security_check?j_username=bob@example.com&j_password=pw")
                    .headers()
                    .firstValue("Set-Cookie")
                    .orElseThrow()
                    .replaceFirst(";.*", "");
            assertThat(List.of(
                            site.status("/members/a", "Cookie", session), site.status("/admin/a", "Cookie", session)))
                    .containsExactly(200, 403);
            assertThat(location(site, "/_ah/logout", "Cookie", session)).isEqualTo("/app/");
            assertThat(location(site, "/members/a", "Cookie", session)).startsWith("/app/members/login");
        }
    }

    @Test
    void constraintsStillHoldAfterTheServerStartsAgain() throws Exception {
        for (Site.Kind kind : List.of(Site.Kind.JETTY_JAKARTA, Site.Kind.JETTY_JAVAX)) {
            try (Site site = new Site(kind, root, Map.of(), false, seen -> 200)) {
                site.jetty.stop();
                site.jetty.start();
                assertThat(List.of(site.status("/admin/a"), site.status("/"))).containsExactly(403, 200);
            }
        }
    }

    @Test
    void aProxyVouchesForTheUser() throws Exception {
        TestStore store = Backend.MEMORY.create();
        Map<String, String> settings = new HashMap<>(Map.of(
                "kindred.url",
                store.url(),
                "kindred.user_header",
                PROXY,
                "kindred.admins",
                "Ada@example.com, cy@example.com",
                "kindred.login_url",
                "/oauth2/start?rd={continue}"));
        try (Datastore datastore = store.open();
                Site site = new Site(root, settings, seen -> 200)) {
            datastore.put(Entity.builder(Key.of("_UserId", "ada@example.com"))
                    .set("userId", "107")
                    .build());
            assertThat(location(site, "/admin/a?b=c")).isEqualTo("/oauth2/start?rd=%2Fapp%2Fadmin%2Fa%3Fb%3Dc");
            assertThat(site.status("/admin/a", PROXY, "bob@example.com")).isEqualTo(403);
            assertThat(site.status("/admin/a", PROXY, "ada@example.com", PROXY, "bob@example.com"))
                    .isEqualTo(302);
            assertThat(site.status("/admin/a", PROXY, "accounts.google.com:ada@example.com"))
                    .isEqualTo(200);
            assertThat(site.next().user())
                    .isEqualTo(new User("ada@example.com", "gmail.com"))
                    .extracting(User::getUserId)
                    .isEqualTo("107");
            assertThat(site.status("/members/a", PROXY, "bob@example.com")).isEqualTo(200);
            assertThat(site.next().user().getUserId()).matches("1[0-9]{20}");
        }
        settings.put("kindred.proxy_addresses", "192.0.2.1");
        try (Site site = new Site(root, settings, seen -> 200)) {
            assertThat(site.status("/admin/a", PROXY, "ada@example.com")).isEqualTo(302);
        }
    }

    @Test
    void withoutAUserItAnswersAsGooglesLocalService() throws Exception {
        try (Sides sides = new Sides(
                () -> AppEngineBridge.install(Backend.MEMORY.create().url(), Map.of()),
                new LocalUserServiceTestConfig())) {
            UserService users = UserServiceFactory.getUserService();
            assertThat(sides.agree("sign in", side -> users.createLoginURL("/a?b=\"<ü> c")))
                    .startsWith("/_ah/login?continue=%2Fa");
            sides.agree("sign out", side -> users.createLogoutURL("/"));
        }
    }
}
