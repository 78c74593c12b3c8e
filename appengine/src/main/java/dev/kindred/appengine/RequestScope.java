package dev.kindred.appengine;

import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.Transaction;
import com.google.apphosting.api.ApiProxy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request or job on a pooled thread, which must inherit neither a namespace nor a transaction from the last. */
public final class RequestScope implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(RequestScope.class.getName());

    private final ApiProxy.@Nullable Environment earlier = ApiProxy.getCurrentEnvironment();
    private final List<Transaction> inherited;

    RequestScope(ApiProxy.Environment environment) {
        ApiProxy.setEnvironmentForCurrentThread(environment);
        this.inherited = activeTransactions();
    }

    private static List<Transaction> activeTransactions() {
        return List.copyOf(DatastoreServiceFactory.getDatastoreService().getActiveTransactions());
    }

    @Override
    public void close() {
        try {
            for (Transaction transaction : activeTransactions()) {
                if (!inherited.contains(transaction) && transaction.isActive()) {
                    LOG.log(System.Logger.Level.WARNING, "A request left a transaction open. It is rolled back.");
                    transaction.rollback();
                }
            }
        } finally {
            ApiProxy.setEnvironmentForCurrentThread(earlier);
        }
    }
}
