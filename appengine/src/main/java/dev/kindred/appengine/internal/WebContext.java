package dev.kindred.appengine.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A web application's {@code ServletContext}. The APIs {@code jakarta.servlet} and {@code javax.servlet} differ only in
 * their package, and an application has just one of them, so their methods are called by name.
 */
public final class WebContext {
    private static final String FILTER_PREFIX = "kindred-";

    private final Reflected context;
    private final boolean isJakarta;

    /** What a filter does with a request. */
    public interface Step {
        void run(FilteredRequest request) throws Exception;
    }

    /** A request on its way through the filters. */
    public record FilteredRequest(WebContext context, Reflected request, Reflected response, Reflected chain) {
        /** Passes it on as it is. */
        public void proceed() throws Exception {
            pass(requireNonNull(request.target()));
        }

        public void proceedAs(RequestView view) throws Exception {
            Object in = requireNonNull(request.target());
            Object out = requireNonNull(response.target());
            if (context.isJakarta) {
                pass(new JakartaRequest(in, out, view));
            } else {
                pass(new JavaxRequest(in, out, view));
            }
        }

        private void pass(Object shown) throws Exception {
            chain.invoke("doFilter", shown, requireNonNull(response.target()));
        }
    }

    public WebContext(Object servletContext) {
        this.context = new Reflected(servletContext);
        this.isJakarta = Stream.of(servletContext.getClass().getMethods())
                .anyMatch(method -> method.getReturnType().getName().startsWith("jakarta.servlet."));
    }

    public Reflected servletContext() {
        return context;
    }

    public boolean isJakarta() {
        return isJakarta;
    }

    /** Jetty's own object for the application, if that is the container. */
    public Optional<Reflected> inJetty() {
        return isOf("org.eclipse.jetty.") ? Optional.of(context.call("getContextHandler")) : Optional.empty();
    }

    /** Tomcat's, which is reached through the resources. */
    public Optional<Reflected> inTomcat() {
        return isOf("org.apache.catalina.")
                ? Optional.of(context.call("getAttribute", "org.apache.catalina.resources")
                        .call("getContext"))
                : Optional.empty();
    }

    private boolean isOf(String container) {
        return requireNonNull(context.target()).getClass().getName().startsWith(container);
    }

    /** Adds a filter for all requests, after Kindred's earlier ones and ahead of all others. */
    public void addFilter(String name, Step step) {
        InvocationHandler calls = (self, method, arguments) -> {
            switch (method.getName()) {
                case "init" -> putFiltersFirst();
                case "doFilter" ->
                    step.run(new FilteredRequest(
                            this,
                            new Reflected(arguments[0]),
                            new Reflected(arguments[1]),
                            new Reflected(arguments[2])));
                default -> {
                    return method.getDeclaringClass() == Object.class
                            ? method.invoke(
                                    step, arguments == null ? null : new Object[] {arguments[0] == self ? step : null})
                            : null;
                }
            }
            return null;
        };
        Object filter = Proxy.newProxyInstance(
                WebContext.class.getClassLoader(),
                new Class<?>[] {isJakarta ? jakarta.servlet.Filter.class : javax.servlet.Filter.class},
                calls);
        Reflected added = context.call("addFilter", FILTER_PREFIX + name, filter);
        added.call("setAsyncSupported", true);
        added.call("addMappingForUrlPatterns", dispatches(), false, new String[] {"/*"});
    }

    private EnumSet<?> dispatches() {
        EnumSet<?> types = isJakarta
                ? EnumSet.allOf(jakarta.servlet.DispatcherType.class)
                : EnumSet.allOf(javax.servlet.DispatcherType.class);
        types.removeIf(type -> Set.of("FORWARD", "INCLUDE").contains(type.name()));
        return types;
    }

    /** For when the filters start, by which time libraries have added theirs. One ahead of Kindred's would go unguarded. */
    private void putFiltersFirst() {
        inJetty().map(jetty -> jetty.call("getServletHandler")).ifPresent(servlets -> {
            if (servlets.call("getFilterMappings").target() instanceof Object[] mappings) {
                Object[] sorted = mappings.clone();
                Arrays.sort(sorted, Comparator.comparing(WebContext::isForeign));
                servlets.call("setFilterMappings", (Object) sorted);
            }
        });
        inTomcat().ifPresent(tomcat -> {
            for (Object mapping :
                    (Object[]) requireNonNull(tomcat.call("findFilterMaps").target())) {
                if (isForeign(mapping)) {
                    tomcat.call("removeFilterMap", mapping);
                    tomcat.call("addFilterMap", mapping);
                }
            }
        });
    }

    private static boolean isForeign(Object mapping) {
        return !new Reflected(mapping).call("getFilterName").text().startsWith(FILTER_PREFIX);
    }
}
