package dev.kindred.appengine.services.internal;

import dev.kindred.appengine.internal.Services;
import dev.kindred.appengine.internal.WebContext;
import dev.kindred.appengine.services.internal.config.AppEngineWebXml;
import dev.kindred.appengine.services.internal.config.ServiceSettings;
import dev.kindred.appengine.services.internal.mail.MailCalls;
import dev.kindred.appengine.services.internal.memcache.MemcacheCalls;
import dev.kindred.appengine.services.internal.protocol.ProtoService;
import dev.kindred.appengine.services.internal.queue.ApplicationClient;
import dev.kindred.appengine.services.internal.queue.QueueCalls;
import dev.kindred.appengine.services.internal.queue.Queues;
import dev.kindred.appengine.services.internal.queue.Tickets;
import dev.kindred.appengine.services.internal.users.Identities;
import dev.kindred.appengine.services.internal.users.UserCalls;
import dev.kindred.appengine.services.internal.web.Container;
import dev.kindred.appengine.services.internal.web.FrontEnd;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The services of one bridge. Tasks and cron jobs run only once it has joined a web application. */
final class RunningServices implements Services {
    private final ServiceSettings settings;
    private final UserCalls users;
    private final Identities identities;
    private final Queues queues;
    private final MemcacheCalls memcache;
    private final Map<String, Service> byName;
    private @Nullable Container container;

    RunningServices(Host host) {
        settings = new ServiceSettings(host.settings(), host.resources());
        users = new UserCalls(settings);
        identities = new Identities(settings, host.datastore());
        queues = new Queues(settings, host.datastore());
        MailCalls mail = new MailCalls(settings);
        AppEngineWebXml.apply(settings);
        // Last, as it alone holds something that a failure above would leave open.
        memcache = MemcacheCalls.open(settings, host.url(), host.datastore());
        byName = Stream.of(users, mail, memcache, new QueueCalls(queues, host.transactions()))
                .collect(Collectors.toMap(ProtoService::name, service -> service));
    }

    @Override
    public @Nullable Service named(String name) {
        return byName.get(name);
    }

    @Override
    public void join(WebContext application) {
        Container joined = Container.of(application);
        container = joined;
        Tickets tickets = new Tickets();
        new FrontEnd(tickets, identities, users, joined.takeConstraints()).install(application);
        String contextPath = application.servletContext().call("getContextPath").text();
        users.serveAt(contextPath);
        queues.start(new ApplicationClient(settings, () -> joined.addressOf(contextPath), tickets));
    }

    @Override
    public boolean screensHeaders() {
        return true;
    }

    @Override
    public void close() {
        queues.close();
        memcache.close();
        if (container != null) {
            container.returnConstraints();
        }
    }
}
