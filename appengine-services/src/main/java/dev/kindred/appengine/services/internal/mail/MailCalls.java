package dev.kindred.appengine.services.internal.mail;

import com.google.appengine.api.mail.MailServicePb.MailMessage;
import com.google.appengine.api.mail.MailServicePb.MailServiceError.ErrorCode;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.MessageLite;
import com.google.apphosting.api.ApiProxy;
import com.google.apphosting.api.proto2api.ApiBasePb;
import dev.kindred.appengine.services.internal.config.ServiceSettings;
import dev.kindred.appengine.services.internal.protocol.ProtoService;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a message at once, in the caller's thread, so that the caller hears of any failure. */
public final class MailCalls extends ProtoService {
    private static final System.Logger LOG = System.getLogger(MailCalls.class.getName());

    private final @Nullable SmtpServer server;
    private final List<String> admins;

    public MailCalls(ServiceSettings settings) {
        super("mail");
        String url = settings.text(SmtpServer.SETTING);
        this.server = url == null ? null : new SmtpServer(url);
        this.admins = settings.list("kindred.admins");
    }

    @Override
    protected @Nullable MessageLite call(String method, byte[] request) throws InvalidProtocolBufferException {
        if (!method.equals("Send") && !method.equals("SendToAdmins")) {
            return null;
        }
        // The client leaves out a required field that is null.
        MailMessage.Builder message = MailMessage.newBuilder().mergeFrom(request);
        try {
            if (method.equals("SendToAdmins")) {
                if (admins.isEmpty()) {
                    throw new IOException("Mail to the admins needs their addresses in kindred.admins.");
                }
                message.clearTo().clearCc().clearBcc().addAllTo(admins);
            }
            Letter letter = Letter.of(message.buildPartial());
            if (server == null) {
                throw new IOException(
                        "Mail needs a server. Set " + SmtpServer.SETTING + " to smtp://USER:PASSWORD@HOST:587.");
            }
            server.send(letter);
        } catch (IOException e) {
            // The transport behind javax.mail hides the cause.
            LOG.log(System.Logger.Level.WARNING, "A message was not sent: " + e.getMessage());
            throw new ApiProxy.ApplicationException(ErrorCode.INTERNAL_ERROR_VALUE, e.getMessage());
        }
        return ApiBasePb.VoidProto.getDefaultInstance();
    }
}
