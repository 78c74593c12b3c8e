package dev.kindred.appengine.services.internal;

import dev.kindred.appengine.internal.Services;

/** What the bridge finds on the class path. */
public final class ServicesProvider implements Services.Provider {
    @Override
    public Services start(Services.Host host) {
        return new RunningServices(host);
    }
}
