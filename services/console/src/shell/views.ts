import { lazy } from 'react';

/** The admin views. Each is loaded when first opened, so shoppers download no charts. */
export const ADMIN_VIEWS = [
  { path: '/console/lab', title: 'Algorithm lab', View: lazy(() => import('../lab/lab-view.tsx')) },
  { path: '/console/products', title: 'Products', View: lazy(() => import('../product/products-view.tsx')) },
  {
    path: '/console/experiments',
    title: 'Experiments',
    View: lazy(() => import('../experiments/experiments-view.tsx')),
  },
  {
    path: '/console/shopper',
    title: 'As a shopper',
    View: lazy(() => import('../experiments/shopper-view.tsx')),
  },
  {
    path: '/console/operations',
    title: 'Operations',
    View: lazy(() => import('../operations/operations-view.tsx')),
  },
];
