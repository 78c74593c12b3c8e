package dev.kindred.appengine.services.internal.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.MessageLite;
import com.google.apphosting.api.UserServicePb.CreateLoginURLRequest;
import com.google.apphosting.api.UserServicePb.CreateLoginURLResponse;
import com.google.apphosting.api.UserServicePb.CreateLogoutURLRequest;
import com.google.apphosting.api.UserServicePb.CreateLogoutURLResponse;
import dev.kindred.appengine.services.internal.config.ServiceSettings;
import dev.kindred.appengine.services.internal.protocol.ProtoService;
import java.net.URLEncoder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the links to sign in and out. They lead to two paths of the application, which the front end serves. */
public final class UserCalls extends ProtoService {
    public static final String LOGIN_PATH = "/_ah/login";
    public static final String LOGOUT_PATH = "/_ah/logout";
    public static final String CONTINUE = "continue";

    private final @Nullable String loginUrl;
    private final @Nullable String logoutUrl;
    private volatile String contextPath = "";

    public UserCalls(ServiceSettings settings) {
        super("user");
        this.loginUrl = settings.text("kindred.login_url");
        this.logoutUrl = settings.text("kindred.logout_url");
    }

    public void serveAt(String path) {
        contextPath = path;
    }

    @Override
    protected @Nullable MessageLite call(String method, byte[] request) throws InvalidProtocolBufferException {
        return switch (method) {
            case "CreateLoginURL" ->
                CreateLoginURLResponse.newBuilder()
                        .setLoginUrl(link(
                                LOGIN_PATH,
                                CreateLoginURLRequest.parseFrom(request).getDestinationUrl()))
                        .build();
            case "CreateLogoutURL" ->
                CreateLogoutURLResponse.newBuilder()
                        .setLogoutUrl(link(
                                LOGOUT_PATH,
                                CreateLogoutURLRequest.parseFrom(request).getDestinationUrl()))
                        .build();
            default -> null;
        };
    }

    private String link(String path, String destination) {
        return contextPath + path + "?" + CONTINUE + "=" + URLEncoder.encode(destination, UTF_8);
    }

    /** The owner's page for signing in, if there is one. */
    public Optional<String> loginPage(String destination) {
        return page(loginUrl, destination);
    }

    public Optional<String> logoutPage(String destination) {
        return page(logoutUrl, destination);
    }

    private static Optional<String> page(@Nullable String url, String destination) {
        return Optional.ofNullable(url)
                .map(given -> given.replace("{" + CONTINUE + "}", URLEncoder.encode(destination, UTF_8)));
    }
}
