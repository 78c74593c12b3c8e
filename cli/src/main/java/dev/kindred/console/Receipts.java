package dev.kindred.console;

import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Acts once on a form that arrives twice, as after a double click. The second waits, and is led where the first was. */
final class Receipts {
    private static final int KEPT = 200;

    private final Map<String, Receipt> newest = new LinkedHashMap<>();

    private static final class Receipt {
        private @Nullable String location;

        synchronized String once(Supplier<String> change) {
            if (location == null) {
                location = change.get();
            }
            return location;
        }
    }

    /** Makes a change unless this very form has, and redirects to the address that it gives. */
    void changeOnce(Context request, Supplier<String> change) {
        Receipt receipt = request.formParam("form") == null
                ? new Receipt()
                : receipt(request.fullUrl() + UUID.nameUUIDFromBytes(request.bodyAsBytes()));
        request.redirect(receipt.once(change), HttpStatus.SEE_OTHER);
    }

    private synchronized Receipt receipt(String form) {
        Receipt receipt = newest.computeIfAbsent(form, unused -> new Receipt());
        if (newest.size() > KEPT) {
            newest.remove(newest.keySet().iterator().next());
        }
        return receipt;
    }
}
