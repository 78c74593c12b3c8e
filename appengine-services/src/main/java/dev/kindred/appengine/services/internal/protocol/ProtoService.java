package dev.kindred.appengine.services.internal.protocol;

import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.MessageLite;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.internal.Services;
import org.jspecify.annotations.Nullable;

/** A service whose requests and answers are the protocol buffers of Google's client. */
public abstract class ProtoService implements Services.Service {
    private final String name;

    protected ProtoService(String name) {
        this.name = name;
    }

    public final String name() {
        return name;
    }

    /** Null if the service has no such method. */
    protected abstract @Nullable MessageLite call(String method, byte[] request) throws InvalidProtocolBufferException;

    @Override
    public final byte[] answer(String method, byte[] request) {
        try {
            MessageLite response = call(method, request);
            if (response == null) {
                throw new ApiProxy.CallNotFoundException(name, method);
            }
            return response.toByteArray();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(
                    "The call " + name + "." + method + " is malformed: " + e.getMessage(), e);
        }
    }
}
