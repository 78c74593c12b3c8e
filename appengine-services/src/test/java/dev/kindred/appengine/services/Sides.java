package dev.kindred.appengine.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.tools.development.testing.LocalServiceTestConfig;
import com.google.appengine.tools.development.testing.LocalServiceTestHelper;
import com.google.apphosting.api.ApiProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Google's local services and Kindred's in one thread, of which one at a time answers the API. */
final class Sides implements AutoCloseable {
    static final int GOOGLE = 0;
    static final int KINDRED = 1;

    private final LocalServiceTestHelper helper;
    private final AutoCloseable kindred;
    private final List<ApiProxy.Delegate<?>> delegates = new ArrayList<>();

    interface Call {
        Object on(int side) throws Exception;
    }

    Sides(Callable<AutoCloseable> start, LocalServiceTestConfig... stubs) throws Exception {
        helper = new LocalServiceTestHelper(stubs).setUp();
        delegates.add(ApiProxy.getDelegate());
        // Nothing may fall through to Google's.
        ApiProxy.setDelegate(null);
        kindred = start.call();
        delegates.add(ApiProxy.getDelegate());
    }

    String outcome(int side, Call call) {
        ApiProxy.setDelegate(delegates.get(side));
        try {
            return String.valueOf(call.on(side));
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }

    /** Gives what both sides gave, or the name of what both threw. */
    String agree(String what, Call call) {
        String expected = outcome(GOOGLE, call);
        assertThat(outcome(KINDRED, call)).as(what).isEqualTo(expected);
        return expected;
    }

    @Override
    public void close() throws Exception {
        ApiProxy.setDelegate(delegates.get(KINDRED));
        kindred.close();
        ApiProxy.setDelegate(delegates.get(GOOGLE));
        helper.tearDown();
    }
}
