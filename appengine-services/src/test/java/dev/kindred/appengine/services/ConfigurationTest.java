package dev.kindred.appengine.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.appidentity.AppIdentityServiceFactory;
import com.google.appengine.api.blobstore.BlobstoreServiceFactory;
import com.google.appengine.api.capabilities.CapabilitiesServiceFactory;
import com.google.appengine.api.capabilities.Capability;
import com.google.appengine.api.images.ImagesServiceFactory;
import com.google.appengine.api.modules.ModulesServiceFactory;
import com.google.appengine.api.oauth.OAuthServiceFactory;
import com.google.appengine.api.search.IndexSpec;
import com.google.appengine.api.search.SearchServiceFactory;
import com.google.appengine.api.taskqueue.QueueFactory;
import com.google.appengine.api.urlfetch.URLFetchServiceFactory;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.datastore.testing.Backend;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @TempDir
    Path root;

    private AppEngineBridge install(String name, byte[] content) throws IOException {
        return AppEngineBridge.install(
                Backend.MEMORY.create().url(),
                Map.of(
                        name.startsWith("cron") ? "kindred.cron" : "kindred.queues",
                        Files.write(root.resolve(name), content)));
    }

    @Test
    void filesAreReadAsPeopleSaveThem() throws IOException {
        Map<String, String> files = Map.of(
                "queue.xml", """
                <!DOCTYPE xml>
                <queue-entries xmlns="http://appengine.google.com/ns/1.0">
                  <total-storage-limit>50M</total-storage-limit>
                  <!-- Grüße -->
                  <queue>
                    <name>
                      mail-2
                    </name>
                    <rate>30/m</rate><target>worker</target>
                    <acl><user-email>a@example.com</user-email><user-email>b@example.com</user-email></acl>
                    <retry-parameters><task-age-limit>1.5d</task-age-limit></retry-parameters>
                  </queue>
                </queue-entries>""",
                "queue.yaml", """
                total_storage_limit: 50M
                queue:
                # Grüße
                - name: "mail-2"
                  rate: .5/s
                  retry_parameters:
                """);
        for (Map.Entry<String, String> file : files.entrySet()) {
            String windows = "\uFEFF" + file.getValue().replace("\n", "\r\n");
            for (byte[] content : List.of(
                    file.getValue().getBytes(UTF_8),
                    windows.getBytes(UTF_8),
                    windows.getBytes(StandardCharsets.UTF_16LE))) {
                try (AppEngineBridge unused = install(file.getKey(), content)) {
                    assertThat(QueueFactory.getQueue("mail-2").fetchStatistics().getEnforcedRate())
                            .isEqualTo(0.5);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            queue.xml  | <queue-entries><queue><name>a</name></queue></queue-entries> | the queue in line 1 needs a 'rate'
            queue.xml  | <queue-entries><queue><name>a</name>                         | line 1: XML document
            queue.xml  | <cronentries/>                                               | does not belong to a queue.xml
            queue.xml  | <!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><queue-entries>&e;</queue-entries> | lies outside the file
            queue.yaml | queue: [{name: a, rate: 5}]                                  | such as 5/s
            queue.yaml | queue: [{name: a, rate: 5/s, bucket: 3}]                     | has 'bucket', which is none of
            queue.yaml | queue: [{name: a, rate: 5/s}, {name: a, rate: 1/s}]          | the name of an earlier one
            queue.yaml | queues: []                                                   | 'queues' in line 1 is unknown
            cron.yaml  | cron: [{url: /a, schedule: "0 * * * *"}]                     | must be like 'every 5 minutes'
            cron.yaml  | cron: [{url: /a, schedule: "30 of feb 10:00"}]               | no day that exists
            cron.yaml  | cron: [{url: a, schedule: every 1 hours}]                    | begins with /
            cron.yaml  | cron: [{url: /a, schedule: every 1 hours, timezone: Paris}]  | such as Europe/Paris
            """)
    void aWrongFileStopsTheStartAndIsNamed(String name, String content, String message) {
        assertThatThrownBy(() -> install(name, content.getBytes(UTF_8))).hasMessageContainingAll(name, message);
    }

    @Test
    void appEngineWebXmlSetsSystemProperties() throws Exception {
        Site.write(root, "appengine-web.xml", """
                <appengine-web-app xmlns="http://appengine.google.com/ns/1.0"><application>shop</application><system-properties>
                  <property name="shop.name" value="Corner"/><property name="user.dir" value="other"/>
                </system-properties></appengine-web-app>""");
        try (Site unused = new Site(root, Map.of(), seen -> 200)) {
            assertThat(System.clearProperty("shop.name")).isEqualTo("Corner");
            assertThat(System.clearProperty("com.google.appengine.application.id"))
                    .isEqualTo("shop");
            assertThat(System.getProperty("user.dir")).isNotEqualTo("other");
        }
    }

    @Test
    void everyOtherServiceFailsByName() {
        Map<String, ThrowingCallable> calls = Map.of(
                "urlfetch",
                        () -> URLFetchServiceFactory.getURLFetchService()
                                .fetch(URI.create("http://127.0.0.1:1/").toURL()),
                "blobstore", () -> BlobstoreServiceFactory.getBlobstoreService().createUploadUrl("/"),
                "images",
                        () -> ImagesServiceFactory.getImagesService()
                                .histogram(ImagesServiceFactory.makeImage(new byte[1])),
                "search",
                        () -> SearchServiceFactory.getSearchService()
                                .getIndex(IndexSpec.newBuilder().setName("a"))
                                .search("b"),
                "modules", () -> ModulesServiceFactory.getModulesService().getModules(),
                "app_identity_service",
                        () -> AppIdentityServiceFactory.getAppIdentityService().getServiceAccountName(),
                "capability_service",
                        () -> CapabilitiesServiceFactory.getCapabilitiesService()
                                .getStatus(Capability.DATASTORE_WRITE),
                "GetOAuthUser", () -> OAuthServiceFactory.getOAuthService().getCurrentUser());
        try (AppEngineBridge unused =
                AppEngineBridge.install(Backend.MEMORY.create().url(), Map.of())) {
            calls.forEach((name, call) -> assertThatThrownBy(call).as(name).hasStackTraceContaining("'" + name));
        }
    }
}
