package dev.kindred.appengine.services.internal.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.appengine.api.mail.MailServicePb.MailAttachment;
import com.google.appengine.api.mail.MailServicePb.MailMessage;
import com.google.appengine.api.mail.MailServicePb.MailServiceError.ErrorCode;
import java.io.IOException;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.james.mime4j.codec.EncoderUtil;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.message.BodyPart;
import org.apache.james.mime4j.message.BodyPartBuilder;
import org.apache.james.mime4j.message.MultipartBuilder;
import org.apache.james.mime4j.stream.RawField;

/** A message's texts and attachments as MIME parts. */
final class MimeBodies {
    /** The extensions of Windows programs, which App Engine does not send. */
    private static final Pattern REFUSED =
            Pattern.compile("(?is)\\..*|[^.]*|.*\\.(ad[ep]|bat|chm|cmd|com|cpl|exe|hta|ins|isp"
                    + "|jse|lib|mde|ms[cpt]|pif|sc[rt]|shb|sys|vb[es]?|vxd|ws[cfh])");

    private MimeBodies() {}

    static void add(MailMessage message, Message.Builder mime) throws IOException {
        // Readers show the last alternative that they understand.
        List<BodyPart> texts = new ArrayList<>();
        if (message.hasTextBody() || !message.hasHtmlBody()) {
            texts.add(text(message.getTextBody(), "plain"));
        }
        if (message.hasAmpHtmlBody()) {
            texts.add(text(message.getAmpHtmlBody(), "x-amp-html"));
        }
        if (message.hasHtmlBody()) {
            texts.add(text(message.getHtmlBody(), "html"));
        }
        List<BodyPart> related = new ArrayList<>(List.of(joined("alternative", texts)));
        List<BodyPart> mixed = new ArrayList<>();
        for (MailAttachment attachment : message.getAttachmentList()) {
            (attachment.hasContentID() ? related : mixed).add(partOf(attachment));
        }
        mixed.add(0, joined("related", related));
        BodyPart whole = joined("mixed", mixed);
        mime.setBody(whole.getBody());
        whole.getHeader().getFields().forEach(mime::setField);
    }

    private static BodyPart text(String text, String subtype) throws IOException {
        return BodyPartBuilder.create()
                .setBody(text, subtype, UTF_8)
                .setContentTransferEncoding("quoted-printable")
                .build();
    }

    private static BodyPart joined(String subtype, List<BodyPart> parts) {
        MultipartBuilder multipart = MultipartBuilder.create(subtype);
        parts.forEach(multipart::addBodyPart);
        return parts.size() == 1
                ? parts.get(0)
                : BodyPartBuilder.create().setBody(multipart.build()).build();
    }

    private static BodyPart partOf(MailAttachment attachment) throws IOException {
        String name = Letter.oneLine(attachment.getFileName()).strip();
        if (REFUSED.matcher(name).matches()) {
            throw Letter.refusal(ErrorCode.INVALID_ATTACHMENT_TYPE, name);
        }
        String type = requireNonNullElse(URLConnection.guessContentTypeFromName(name), "application/octet-stream");
        BodyPartBuilder part = BodyPartBuilder.create()
                .setBody(attachment.getData().toByteArray(), type)
                .setContentTransferEncoding("base64")
                .setContentDisposition(
                        attachment.hasContentID() ? "inline" : "attachment",
                        EncoderUtil.encodeIfNecessary(name, EncoderUtil.Usage.WORD_ENTITY, 0));
        if (attachment.hasContentID()) {
            part.setField(new RawField("Content-ID", Letter.oneLine(attachment.getContentID())));
        }
        return part.build();
    }
}
