package dev.kindred.canteen;

import com.google.appengine.api.taskqueue.QueueFactory;
import com.google.appengine.api.taskqueue.TaskOptions;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import javax.jdo.JDOCanRetryException;
import javax.jdo.JDOObjectNotFoundException;

/** Shows the menu, and takes orders. */
public class MenuServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String menu = Menu.text();
        answer(
                response,
                HttpServletResponse.SC_OK,
                menu.isEmpty() ? "There are no dishes. Import examples/canteen/export.\n" : menu);
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String name = request.getParameter("dish");
        if (name == null || name.isEmpty()) {
            answer(response, HttpServletResponse.SC_BAD_REQUEST, "Name a dish, as in dish=soup.\n");
            return;
        }
        try {
            // The task joins the transaction, so the kitchen never hears of an order that was rolled back.
            boolean taken = Menu.change(
                    name,
                    dish -> QueueFactory.getQueue("kitchen")
                            .add(TaskOptions.Builder.withUrl("/kitchen/cook")
                                    .param("dish", name)
                                    .param("order", Integer.toString(dish.order()))));
            answer(
                    response,
                    taken ? HttpServletResponse.SC_OK : HttpServletResponse.SC_GONE,
                    taken ? "Ordered.\n" : "Sold out.\n");
        } catch (JDOObjectNotFoundException e) {
            answer(response, HttpServletResponse.SC_NOT_FOUND, "There is no such dish.\n");
        } catch (JDOCanRetryException e) {
            answer(response, HttpServletResponse.SC_CONFLICT, "The dish has just changed. Order again.\n");
        }
    }

    private static void answer(HttpServletResponse response, int status, String text) throws IOException {
        response.setStatus(status);
        response.setContentType("text/plain;charset=UTF-8");
        response.getWriter().print(text);
    }
}
